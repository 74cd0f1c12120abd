#include "gpuenv/install/left_behind.hpp"

#include "gpuenv/os/interrupts.hpp"
#include "gpuenv/prefix/file_manifest.hpp"
#include "gpuenv/prefix/user_changes.hpp"

namespace gpuenv::install {

Strings describe_left_behind(const prefix::Generation& generation) {
  Strings added;
  Strings changes;
  try {
    const auto file_manifest = prefix::FileManifest::read(generation.prefix);
    added = prefix::added_distributions(generation.prefix, generation.read_target(), file_manifest);
    changes = prefix::user_changes(generation.prefix, file_manifest, prefix::Listing::changed);
  } catch (const Error&) {
    os::check_interrupt();
    return {};  // The generation's records are damaged.
  }
  Strings warnings;
  if (!added.empty()) {
    warnings.push_back("installed by hand, and not carried over unless listed under 'pip:': " + join(added, ", "));
  }
  if (!changes.empty()) {
    warnings.push_back("added or changed by hand, and left behind in " + generation.prefix.string() + ": " +
                       some_of(changes));
  }
  return warnings;
}

}  // namespace gpuenv::install
