// What comes from no source: folders, files of the user's, URLs and git repositories.
#pragma once

#include <list>

#include "gpuenv/build/builder.hpp"
#include "gpuenv/resolve/resolve.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::workflow {

class Workbench;

class Places final : public resolve::Places {
 public:
  /// Paths are relative to `beside`, the manifest or the lock.
  Places(Workbench& bench, fs::path beside, os::Environment environment)
      : bench_(bench), beside_(std::move(beside)), environment_(std::move(environment)) {}

  Supplied read_supplied(const std::string& component, const std::string& file, const lock::Package* pin) override;
  Project fetch_project(const manifest::DirectWish& wish, const lock::Package* pin) override;
  std::string metadata_inside(const lock::Package& package, const lock::Target& target) override;

  /// Brings a locked file or commit into the store, or has the builder take its copy of a folder.
  void restore(const lock::Package& package);
  [[nodiscard]] fs::path path_of(const std::string& location) const { return lock::local_location(location, beside_); }

 private:
  void take_folder(Project& project) const;
  void take_commit(lock::Package& package, const lock::Package* pin);
  void take_file(Project& project, const manifest::DirectWish& wish, const lock::Package* pin) const;
  /// Sets the commit, and the digest of its files. The clone lasts as long as this object.
  void clone(lock::Package& package, const std::string& ref);
  void restore_file(const lock::Package& package) const;

  Workbench& bench_;
  fs::path beside_;
  os::Environment environment_;
  std::list<os::ScopedFolder> clones_;
};

/// What the resolver wants to know of a source whose files are `paths`.
void describe_source(build::Source source, const Strings& paths, resolve::Workshop::Inspection& inspection);

/// Gives each package from a folder its `folder`, and the `content` that this has now.
void look_at_folders(lock::Target& target, const fs::path& beside, const os::Environment& environment);
/// A local file, or a folder's name or requirements, that may have changed since it was locked; empty when there is
/// none.
std::string redefined_folder(const lock::Lock& lock, const fs::path& beside);

}  // namespace gpuenv::workflow
