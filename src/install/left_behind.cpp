#include "gpuenv/install/left_behind.hpp"

#include "gpuenv/prefix/file_manifest.hpp"
#include "gpuenv/prefix/user_changes.hpp"

namespace gpuenv::install {

Strings describe_left_behind(const prefix::Generation& generation) {
  const Strings changes = prefix::user_changes(generation.prefix, prefix::Listing::changed);
  if (changes.empty()) return {};
  Strings added;
  try {
    added = prefix::added_distributions(generation.prefix, generation.read_target(),
                                        prefix::FileManifest::read(generation.prefix));
  } catch (const Error&) {
    return {};  // The generation's records are damaged.
  }
  Strings warnings;
  if (!added.empty()) {
    warnings.push_back("installed by hand, and not carried over unless listed under 'pip:': " + join(added, ", "));
  }
  warnings.push_back("added or changed by hand, and left behind in " + generation.prefix.string() + ": " +
                     some_of(changes));
  return warnings;
}

}  // namespace gpuenv::install
