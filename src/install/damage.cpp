#include "damage.hpp"

#include "gpuenv/prefix/digests.hpp"
#include "gpuenv/verify/files.hpp"

namespace gpuenv::install {

bool has_all_files(const prefix::Generation& generation) {
  try {
    return verify::check_files(generation, false).status != verify::Status::failed;
  } catch (const Error& error) {
    if (error.failure() == Failure::interrupted) throw;
    return false;
  }
}

std::set<std::string> owners_of_damaged_files(const prefix::Generation& generation) {
  try {
    const verify::Check check = verify::check_files(generation, true);
    if (check.status != verify::Status::failed) return {};
    const prefix::FileManifest file_manifest = prefix::FileManifest::read(generation.prefix);
    std::set<std::string> owners{prefix::own_files};
    for (const std::string& path : check.facts["damaged"].texts()) owners.emplace(file_manifest.find(path)->owner);
    return owners;
  } catch (const Error& error) {
    if (error.failure() == Failure::interrupted) throw;
    return {prefix::own_files};  // The file manifest is gone.
  }
}

std::vector<lock::Package> damaged_entries(const lock::Target& target, PackageSource& packages, Depth depth,
                                           const std::set<std::string>& suspects) {
  std::vector<lock::Package> damaged;
  for (const lock::Package& package : target.packages) {
    const Sha256 entry = packages.entry_of(package, target);
    if (is_damaged(packages.store(), entry, package, depth, suspects.contains(package.file))) {
      damaged.push_back(package);
    }
  }
  return damaged;
}

bool is_damaged(const store::Store& store, const Sha256& entry, const lock::Package& package, Depth depth,
                bool is_suspect) {
  if (store.is_damaged(entry)) return true;
  if (depth == Depth::sizes || !store.contains(entry)) return false;
  if (is_suspect && package.kind() == lock::Kind::archive) return true;
  return !prefix::has_listed_content(store.open(entry), package.is_conda());
}

}  // namespace gpuenv::install
