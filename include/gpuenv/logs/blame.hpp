// Works out from a Python traceback which package broke which.
//
//     File ".../site-packages/peft/utils/loftq_utils.py", line 25, in <module>
//     ImportError: cannot import name 'clear_device_cache' from 'accelerate.utils.memory'
//
// The message names what the code failed against, which is the culprit: accelerate. The innermost frame outside the
// culprit is the code that failed, so peft is the broken package. recipes/internal/tracebacks.yaml says what each
// message blames.
#pragma once

#include <string>
#include <vector>

#include "gpuenv/logs/culprit.hpp"
#include "gpuenv/logs/installed.hpp"
#include "gpuenv/logs/traceback.hpp"

namespace gpuenv::logs {

/// Code that fails only for the lack of one of these may be sound.
enum class Wants { nothing, gpu, display, network };

struct Blame {
  std::string error;  // This is the line of the exception that decides, which in a chain need not be the last.
  /// This package's code failed. It is empty if that was the program's own code, or if there are no frames.
  std::string broken;
  /// The likeliest culprit comes first. A package that is written for a later Python is its own culprit, unless
  /// another package imported it.
  std::vector<Culprit> culprits;
  /// No installed package has this module. It is a top-level one, or one in a namespace, such as "google.protobuf".
  std::string missing_module;
  /// If the package to install is known, this is a requirement on PyPI for it, such as "six" or "setuptools<81".
  std::string missing_requirement;
  std::string missing_library;
  std::string library_package;  // If a conda package is known to have the missing library, this is its name.
  Wants wants = Wants::nothing;
  /// No rule knows the error, and the culprit is only the package in which an import failed.
  bool is_guess = false;

  /// Tells whether it names something to change in the environment.
  [[nodiscard]] bool has_remedy() const {
    return !culprits.empty() || !missing_module.empty() || !missing_requirement.empty() || !library_package.empty();
  }
};

/// Explains a traceback. `used_modules` are those whose objects the failing line names, which only the process that
/// failed can tell.
Blame blame_traceback(const Traceback& traceback, const Installed& installed, const Strings& used_modules = {});
/// Does the same for the last traceback in `text`.
Blame blame_traceback(std::string_view text, const Installed& installed, const Strings& used_modules = {});
/// Looks in the output of an import that succeeded for a message which says that `package` does not work all the same.
/// If there is none, the result has no `error`.
Blame blame_output(std::string_view output, const std::string& package, const Installed& installed);

}  // namespace gpuenv::logs
