#include "gpuenv/verify/files.hpp"

#include <fmt/core.h>

#include <set>

#include "gpuenv/prefix/digests.hpp"
#include "gpuenv/prefix/installation.hpp"

namespace gpuenv::verify {

Check check_files(const prefix::Generation& generation, bool deep) {
  const auto file_manifest = prefix::FileManifest::read(generation.prefix);
  return check_files(generation.prefix, generation.read_target(), file_manifest,
                     prefix::survey(generation.prefix, file_manifest), deep);
}

Check check_files(const fs::path& root, const lock::Target& target, const prefix::FileManifest& file_manifest,
                  const prefix::Survey& survey, bool deep) {
  const prefix::Rehashed rehashed = deep ? prefix::rehash(root, file_manifest) : prefix::Rehashed{};
  std::set<std::string> damaged(rehashed.changed.begin(), rehashed.changed.end());
  damaged.insert(survey.missing.begin(), survey.missing.end());
  for (const std::string& path : survey.altered) {
    // A symlink to the file in another place does as well as the file.
    if (!file_manifest.find(path)->matches(root / path)) damaged.insert(path);
  }
  Strings problems;
  for (const std::string& path : damaged) {
    std::error_code ignored;
    const bool exists = fs::exists(fs::symlink_status(root / path, ignored));
    problems.push_back(
        fmt::format("{} of {} {}", path, file_manifest.find(path)->owner, exists ? "has changed" : "is missing"));
  }
  for (const lock::Package& package : target.packages) {
    if (!survey.stamps.contains(package.file)) problems.push_back(package.file + " is not installed");
  }

  std::string summary = fmt::format("{} of {} are in place", counted(file_manifest.size(), "file"),
                                    counted(target.packages.size(), "package"));
  if (deep) summary += ", with their hashes";
  if (!rehashed.unknown.empty()) {
    summary += fmt::format(" (but {} for which none is recorded)", rehashed.unknown.size());
  }
  std::vector<Finding> findings;
  if (const auto origin = prefix::moved_from(root)) {
    findings.push_back(
        {Status::failed, Cause::prefix_moved,
         "it was installed at " + origin->string() + ", and its scripts and libraries still name that path",
         "'gpuenv create' or 'gpuenv verify --repair' rebuilds it here, from the store."});
  } else if (!problems.empty()) {
    const std::string more = problems.size() > 1 ? ", and " + counted(problems.size() - 1, "more file") : "";
    findings.push_back({Status::failed, Cause::files_damaged, problems.front() + more,
                        "'gpuenv verify --repair' repairs the environment and the store from the lockfile."});
  } else if (const Strings added = prefix::added_distributions(root, target, file_manifest); !added.empty()) {
    findings.push_back({Status::warning, Cause::not_locked, summary + "; not in the lockfile: " + join(added, ", "),
                        "List them under 'pip:' in the manifest, or the next update drops them."});
  }
  Check check = conclude("files", std::move(findings), summary);
  check.facts = Value::map().set("damaged", Strings(damaged.begin(), damaged.end()));
  return check;
}

}  // namespace gpuenv::verify
