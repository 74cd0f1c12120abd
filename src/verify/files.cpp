#include <fmt/core.h>

#include <set>

#include "checks.hpp"

namespace gpuenv::verify {

Check verify_files(const prefix::Generation& generation) {
  return check_files(generation.prefix, generation.read_target(), prefix::read_inventory(generation.prefix));
}

Check check_files(const fs::path& root, const lock::Target& target, const prefix::Inventory& inventory) {
  Strings problems;
  std::set<std::string> owners;
  for (const auto& [path, file] : inventory) {
    owners.insert(file.owner);
    // Python rewrites its bytecode as it sees fit.
    if (path.ends_with(".pyc") || file.matches(root / path)) continue;
    std::error_code ignored;
    problems.push_back(
        fmt::format("{} of {} {}", path, file.owner,
                    fs::exists(fs::symlink_status(root / path, ignored)) ? "has changed" : "is missing"));
  }
  for (const lock::Package& package : target.packages) {
    if (!owners.contains(package.file)) problems.push_back(package.file + " is not installed");
  }
  if (!problems.empty()) {
    return {"files", Status::failed,
            problems.front() + (problems.size() > 1 ? ", and " + counted(problems.size() - 1, "more file") : "") +
                "; 'gpuenv create --rebuild' mends this"};
  }
  const std::string summary = fmt::format("{} of {} are in place", counted(inventory.size(), "file"),
                                          counted(target.packages.size(), "package"));
  const Strings added = prefix::added_distributions(root, target, inventory);
  if (!added.empty()) return {"files", Status::warning, summary + "; not in the lock: " + join(added, ", ")};
  return {"files", Status::passed, summary};
}

}  // namespace gpuenv::verify
