// Ties the environments in a home to the projects that made them.
//
// An environment is called after its project: "train" for the default one, and "train-serve" for the one that the
// manifest calls `serve`. If another directory has that name, as the first clone of a repository does, a digest of the
// manifest's path is added: "train-3f2a9c".
#pragma once

#include "gpuenv/prefix/environments.hpp"

namespace gpuenv::workflow {

/// Returns `given` if it is not empty, and otherwise a name made from that of the directory that holds `file`.
std::string project_name(const std::string& given, const fs::path& file);

/// Returns an environment's current generation, or nothing if its record is damaged or closed to this user.
std::optional<prefix::Generation> find_if_readable(const prefix::Environments& environments, const std::string& name);

/// One of a project's environments, whether or not it is installed.
class ProjectEnvironment {
 public:
  /// `file` is the manifest or the lockfile, and `name` is the name that it states, if any.
  ProjectEnvironment(const fs::path& file, const std::string& name, std::string environment, const fs::path& home);

  /// Returns its current generation. One that was made before the project's directory was renamed is handed over to
  /// the new path, unless an editable package still points at the old one.
  [[nodiscard]] std::optional<prefix::Generation> find() const;
  /// Returns the name that it has unless another directory has taken that.
  [[nodiscard]] std::string plain_name() const;
  /// Returns the name to install it under for the first time. This throws Failure::input if the plain name is taken,
  /// and would not come to mean this environment in the working directory.
  [[nodiscard]] std::string free_name() const;
  /// Returns the error for an environment that `find` has not found.
  [[nodiscard]] Error not_installed() const;
  [[nodiscard]] prefix::Membership membership() const;

 private:
  [[nodiscard]] std::string clone_name() const;
  [[nodiscard]] bool is_this_one(const prefix::Generation& generation) const;
  [[nodiscard]] bool has_lost_owner(const prefix::Generation& generation) const;
  [[nodiscard]] prefix::Generation adopted(prefix::Generation generation) const;

  fs::path file_;
  bool is_named_;
  std::string project_;
  std::string environment_;
  prefix::Environments environments_;
};

/// Returns the name that `name` stands for in the working directory. Inside a clone that has an environment of its own,
/// the project's name means that one.
std::string local_meaning(const std::string& name, const prefix::Environments& environments);

}  // namespace gpuenv::workflow
