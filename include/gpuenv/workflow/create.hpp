#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/verify/verify.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::workflow {

struct VerifyOptions {
  bool require_gpu = false;
  MachineFlags machine;
  bool deep = false;
  Strings skip;
};

verify::Report verify_environment(const prefix::Generation& generation, const VerifyOptions& options,
                                  const Settings& settings, Reporter& reporter);

/// Names what a user has installed, added or patched in a generation that is about to be left.
void warn_of_user_changes(const prefix::Generation& generation, Reporter& reporter);

struct Repair {
  prefix::Generation generation;  // the current one
  Strings refetched;              // the packages whose store entries were damaged or gone
  bool rebuilt = false;
};

/// Hashes the environment and its store entries, and makes anew what is damaged: an entry from its source,
/// and the prefix as a new generation.
Repair repair_environment(const prefix::Generation& generation, const Settings& settings, Reporter& reporter);

struct CreateOptions {
  fs::path file;  // a manifest, a lock, a pack, or a file that can be imported
  std::string name;
  std::string target;
  bool locked = false;
  bool frozen = false;
  bool dry_run = false;
  bool no_verify = false;
  bool rebuild = false;
  VerifyOptions verify;
  fs::path prefix;  // to install into, instead of a generation in the home
  // These two also hold if the generation that is replaced was made with them.
  bool copy = false;  // no file is a hard link into the store
  bool compile = false;
};

struct CreateResult {
  enum class Action {
    created,   // a new generation is current, or on a dry run would be
    restored,  // an earlier generation had this content, and is current again
    unchanged,
    rejected,  // verification failed, and nothing was switched
  };

  Action action = Action::created;
  std::string name;
  lock::Target target;
  std::vector<lock::Package> before;  // the packages of the generation that is replaced
  std::vector<lock::Package> downloads;
  std::optional<prefix::Generation> generation;
  std::optional<verify::Report> report;
};

/// Locks if needed, fetches, builds, installs, verifies, and only then switches.
CreateResult create(const CreateOptions& options, const Settings& settings, Reporter& reporter);

/// A name belongs to the project that made it. Failure::input unless that is the one of `file`.
void require_owner(const prefix::Generation& generation, const fs::path& file);

/// The name that a manifest or lock gives its environment: its own, or else its directory's.
std::string environment_name(const std::string& given, const fs::path& file);

}  // namespace gpuenv::workflow
