#include "checking.hpp"
#include "finishing.hpp"
#include "gpuenv/distribution/database.hpp"
#include "gpuenv/prefix/file_manifest.hpp"
#include "gpuenv/prefix/install.hpp"
#include "gpuenv/prefix/layout.hpp"
#include "owning_manifest.hpp"

namespace gpuenv::workflow {
namespace {

/// The packages whose files are damaged.
std::set<std::string> damaged_owners(const prefix::Generation& generation) {
  try {
    const verify::Check check = verify::verify_files(generation, true);
    if (check.status != verify::Status::failed) return {};
    const prefix::FileManifest file_manifest = prefix::read_file_manifest(generation.prefix);
    std::set<std::string> owners{prefix::own_files};
    for (const std::string& path : check.facts["damaged"].texts()) owners.insert(file_manifest.at(path).owner);
    return owners;
  } catch (const Error& error) {
    if (error.failure() == Failure::interrupted) throw;
    return {prefix::own_files};  // its inventory is gone
  }
}

/// Returns the files of the packages whose entries it dropped.
Strings drop_damaged(const store::Store& store, const lock::Target& target, const std::set<std::string>& suspects) {
  Strings dropped;
  for (const lock::Package& package : target.packages) {
    const Sha256 entry = distribution::installed_entry(store, package, target);
    if (!store.contains(entry)) continue;
    store.drop_if_damaged(entry);
    if (store.contains(entry) && !prefix::has_listed_content(store.open(entry), package.is_conda())) store.drop(entry);
    // An archive lists no digests, and shares its files with the environment.
    if (store.contains(entry) && package.kind() == lock::Kind::archive && suspects.contains(package.file)) {
      store.drop(entry);
    }
    if (!store.contains(entry)) dropped.push_back(package.file);
  }
  return dropped;
}

/// Some packages list wrong digests. What has just come out of a checked archive is right all the same.
void trust_fresh_files(const fs::path& root, const Strings& fetched) {
  prefix::FileManifest fresh = prefix::read_file_manifest(root);
  std::erase_if(fresh, [&](const auto& entry) { return !contains(fetched, entry.second.owner); });
  prefix::note_digests(root, prefix::rehash(root, fresh).changed);
}

}  // namespace

Repair repair_environment(const prefix::Generation& generation, const Settings& settings, Reporter& reporter) {
  const lock::Lockfile lock = lock::read_lockfile(prefix::records_directory(generation.prefix) / "gpuenv.lock");
  const lock::Target& target = lock.targets.front();
  const auto manifest = owning_manifest(generation.owner);
  distribution::DistributionDatabase database(database_options(settings), manifest ? &*manifest : nullptr,
                                              generation.owner, reporter);
  const std::set<std::string> damaged = damaged_owners(generation);
  Repair repair{generation, drop_damaged(database.store(), target, damaged)};
  repair.rebuilt = !damaged.empty();
  if (!repair.rebuilt && repair.refetched.empty()) return repair;

  for (const lock::Package& package : database.missing(target)) {
    if (!contains(repair.refetched, package.file)) repair.refetched.push_back(package.file);
  }
  database.store().sweep();
  const prefix::EntryOf entry_of = database.prepare(target);
  if (!repair.rebuilt) return repair;
  warn_of_user_changes(generation, reporter);
  prefix::NewGeneration fresh = prefix::Environments(settings.home).begin(generation.name, generation.owner, lock);
  install_target(fresh.get(), target, entry_of, InstallStyle::of(generation, settings.environment), settings, reporter);
  trust_fresh_files(fresh.get().prefix, repair.refetched);
  repair.generation = fresh.commit();
  write_interpreter(repair.generation, target, settings);
  return repair;
}

}  // namespace gpuenv::workflow
