// An installation is planned first and executed afterwards. Planning only reads, so `--dry-run` prints the very value
// that `execute` would be given. `create`, `create --prefix`, `add` and `verify --repair` differ only in their request.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpuenv/install/package_source.hpp"
#include "gpuenv/prefix/generation.hpp"
#include "gpuenv/prefix/link_mode.hpp"

namespace gpuenv::install {

enum class Mode {
  update,   // A prefix that already holds the target is reused.
  rebuild,  // A new generation is made in any case, and store entries with missing or resized files are replaced.
  repair,   // Every file is hashed. Damaged store entries are replaced, and so is the generation if it is damaged.
};

/// What a command asks to have installed.
struct InstallRequest {
  Mode mode = Mode::update;
  fs::path home;
  std::string name;
  std::string owner;        // This is the canonical path of the manifest, lockfile or pack that asks.
  lock::Lockfile lockfile;  // This has only the target to install.
  /// The text of a lockfile that describes exactly that target, or else empty. It only saves time: a generation whose
  /// own lockfile has the same text is known to hold the target without being parsed.
  std::string lockfile_text;
  fs::path standalone;  // If this absolute path is set, it is installed into instead of a generation in the home.
  std::optional<prefix::Generation> to_repair;  // This is set in `Mode::repair`, and only then.
  /// If this is empty, an environment that was made of copies gets copies again.
  std::optional<prefix::LinkMode> link_mode;
  /// Compiles all bytecode. An environment that was made with this keeps it without being asked again.
  bool compile = false;
  prefix::Membership membership;

  [[nodiscard]] const lock::Target& target() const { return lockfile.targets.front(); }
  [[nodiscard]] bool is_standalone() const { return !standalone.empty(); }
};

enum class Action {
  created,    // A new prefix is put into use.
  restored,   // An earlier generation holds the target, and becomes current again.
  unchanged,  // The prefix that is in use holds the target already.
  rejected,   // Verification failed, so nothing was switched. A plan never has this action.
};

/// The work that a request needs, given what the home and the store hold already.
struct InstallPlan {
  InstallRequest request;
  Action action = Action::created;
  /// The prefix to use as it is. If this is empty, a new prefix is filled.
  std::optional<prefix::Generation> existing;
  prefix::LinkMode link_mode = prefix::LinkMode::automatic;
  bool wants_bytecode = false;  // The environment is to have all its bytecode.
  bool compiles = false;        // That bytecode has yet to be compiled.

  std::vector<lock::Package> damaged;  // The store entries of these packages are dropped and made again.
  std::vector<lock::Package> downloads;
  fs::path replaced;                  // This is the prefix of the generation that is replaced, if there is one.
  std::vector<lock::Package> before;  // These are its packages.
  Strings warnings;

  /// Lists the files of `damaged` and `downloads`, each once.
  [[nodiscard]] Strings fetched_files() const;
};

/// Works out what the request requires, and changes no environment and no store entry.
InstallPlan plan_install(InstallRequest request, PackageSource& packages);

/// Tells whether a prefix can be reused for the plan: it holds the target, has not been moved, and has no hard links
/// if copies are wanted. A prefix whose records cannot be read is never reused.
bool satisfies(const prefix::Generation& generation, const InstallPlan& plan);

/// Changes the plan to use `generation` instead of filling a new prefix.
void reuse(InstallPlan& plan, prefix::Generation generation, Action action);

}  // namespace gpuenv::install
