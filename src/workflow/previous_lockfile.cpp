#include "previous_lockfile.hpp"

#include <algorithm>

#include "gpuenv/conda/version.hpp"
#include "gpuenv/lock/lockfile_text.hpp"
#include "gpuenv/lock/salvage.hpp"
#include "gpuenv/os/files.hpp"
#include "merge_conflicts.hpp"

namespace gpuenv::workflow {
namespace {

bool is_same_package(const lock::Package& a, const lock::Package& b) {
  return a.name == b.name && a.ecosystem() == b.ecosystem();
}

template <class Version>
bool has_newer_version(const lock::Package& a, const lock::Package& b) {
  const auto first = Version::parse(a.version);
  const auto second = Version::parse(b.version);
  return first && second && *second < *first;
}

void add_pins(lock::Target& ours, const lock::Target& theirs) {
  for (const lock::Package& package : theirs.packages) {
    const auto same =
        std::ranges::find_if(ours.packages, [&](const auto& each) { return is_same_package(each, package); });
    if (same != ours.packages.end() && same->file == package.file) continue;
    const bool is_newer =
        same != ours.packages.end() && (package.is_conda() ? has_newer_version<conda::Version>(package, *same)
                                                           : has_newer_version<python::Version>(package, *same));
    ours.packages.insert(is_newer ? same : ours.packages.end(), package);
  }
}

lock::Lockfile pins_of_both_sides(const std::string& bytes, const fs::path& file) {
  const std::vector<Hunk> hunks = split_at_conflicts(decode_text(bytes));
  lock::Lockfile merged = lock::salvage_lockfile(text_of(hunks, &Hunk::ours), file);
  for (lock::Target& theirs : lock::salvage_lockfile(text_of(hunks, &Hunk::theirs), file).targets) {
    const auto ours = std::ranges::find(merged.targets, theirs.label(), &lock::Target::label);
    ours != merged.targets.end() ? add_pins(*ours, theirs) : merged.targets.push_back(std::move(theirs));
  }
  return merged;
}

}  // namespace

PreviousLockfile PreviousLockfile::read(const fs::path& file) {
  if (!fs::exists(file)) return {};
  std::string bytes = os::read_input_file(file, lock::max_file_size);
  const bool has_conflicts = has_conflict_markers(bytes);
  try {
    lock::Lockfile lock =
        has_conflicts ? pins_of_both_sides(bytes, file) : lock::parse_lockfile_text(bytes, file.string());
    return {std::move(bytes), std::move(lock), has_conflicts};
  } catch (const Error& error) {
    throw error.with_hint(error.hints().empty() ? "restore the lockfile, or delete it to lock afresh" : "");
  }
}

bool prefer_other_pins(lock::Lockfile& pins, const lock::Lockfile& solution) {
  bool changed = false;
  for (lock::Target& target : pins.targets) {
    const auto solved = std::ranges::find(solution.targets, target.label(), &lock::Target::label);
    if (solved == solution.targets.end()) continue;
    for (const lock::Package& chosen : solved->packages) {
      const auto is_it = [&](const lock::Package& pin) { return is_same_package(pin, chosen); };
      const auto was_kept = [&](const lock::Package& pin) { return is_it(pin) && pin.version == chosen.version; };
      if (std::ranges::count_if(target.packages, is_it) < 2 || std::ranges::any_of(target.packages, was_kept)) continue;
      target.packages.erase(std::ranges::find_if(target.packages, is_it));
      changed = true;
    }
  }
  return changed;
}

}  // namespace gpuenv::workflow
