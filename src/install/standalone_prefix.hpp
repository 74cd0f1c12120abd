#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/prefix/generation.hpp"

namespace gpuenv::install {

/// A prefix under construction at a path that the user has chosen, outside the home.
///
/// It cannot be built elsewhere and then switched to, as a generation is. Instead it holds a mark, named after this
/// process, until it is finished. The destructor empties an unfinished prefix, and after a kill the next run does.
class StandalonePrefix {
 public:
  /// Claims the generation's path, which must be available. `lockfile` has only the target to install.
  StandalonePrefix(prefix::Generation generation, const lock::Lockfile& lockfile);
  StandalonePrefix(const StandalonePrefix&) = delete;
  StandalonePrefix& operator=(const StandalonePrefix&) = delete;
  ~StandalonePrefix();

  /// Throws Failure::input unless the path is free, is an empty directory, or was left by a run that was killed.
  static void require_available(const fs::path& path);
  static bool is_finished(const fs::path& path);

  [[nodiscard]] const prefix::Generation& get() const { return generation_; }
  /// Writes activate.sh, flushes the prefix to disk, and removes the mark.
  void finish(Reporter& reporter);

 private:
  void clear() const;

  prefix::Generation generation_;
  bool existed_;
  bool finished_ = false;
};

}  // namespace gpuenv::install
