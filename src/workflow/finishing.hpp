// What `create` adds to an installed prefix.
#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/prefix/environments.hpp"
#include "gpuenv/prefix/install.hpp"
#include "gpuenv/prefix/installation.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::workflow {

/// `create --copy` and `--compile`. An environment keeps them from one generation to the next.
struct InstallStyle {
  bool copy = false;
  bool compile = false;

  /// That of the generation which is to be replaced. GPUENV_LINK, where it is set, decides about copies instead.
  static InstallStyle of(const std::optional<prefix::Generation>& replaced, const os::Environment& environment);
};

/// Fills the generation's prefix.
void install_target(const prefix::Generation& generation, const lock::Target& target, const prefix::EntryOf& entry_of,
                    InstallStyle style, const Settings& settings, Reporter& reporter);

/// Sets one flag of a prefix's record. Does nothing where it cannot write.
void remember(const fs::path& prefix, bool prefix::Installation::*flag);

/// For those who cannot write to the prefix, and would compile each module at each start.
void compile_bytecode(const prefix::Generation& generation, const lock::Target& target, const Settings& settings,
                      Reporter& reporter);

/// A script at a path that never changes, which starts the current generation's Python, activated. Does nothing
/// where it cannot write.
void write_interpreter(const prefix::Generation& generation, const lock::Target& target, const Settings& settings);

/// A prefix at a path of the user's, outside the home. Unless finished, it is emptied again.
class StandalonePrefix {
 public:
  /// `generation` has the path. That must be free, empty, or left by a run that was killed.
  StandalonePrefix(prefix::Generation generation, const lock::Lockfile& lock);
  StandalonePrefix(const StandalonePrefix&) = delete;
  StandalonePrefix& operator=(const StandalonePrefix&) = delete;
  ~StandalonePrefix();

  static bool is_finished(const fs::path& prefix);
  void finish(Reporter& reporter);

 private:
  void empty() const;

  prefix::Generation generation_;
  bool existed_;
  bool finished_ = false;
};

}  // namespace gpuenv::workflow
