// This file has what the checks of `verify` and `doctor` share. Loading a GPU library can crash or hang, so a check
// puts its question to a child process, and explains a failure from what the child printed.
#pragma once

#include <chrono>

#include "gpu_selection.hpp"
#include "gpuenv/logs/installed.hpp"
#include "gpuenv/nvidia/detect.hpp"
#include "gpuenv/recipe/index.hpp"
#include "gpuenv/verify/report.hpp"
#include "memory.hpp"

namespace gpuenv::verify {

/// A `Context` describes the environment that is being checked, and the machine. `host` is this machine, while `judged`
/// is the one whose driver and GPUs the stack must suit. `probe` is the command that runs gpuenv's own GPU probe.
struct Context {
  const recipe::RecipeIndex& recipes;
  fs::path root;
  fs::path python;  // This is empty if the environment has no Python.
  os::Environment environment;
  Strings probe;
  std::chrono::seconds time_limit;
  nvidia::HostFacts host;
  nvidia::TargetHost judged;
  Strings skip;
  std::string no_gpu;         // This says why the checks that need a GPU cannot run, and is empty if they can.
  bool compiles_ptx = false;  // Some library reaches this host's GPUs only through PTX.
  std::shared_ptr<const logs::Installed> installed = std::make_shared<const logs::Installed>();
  GpuSelection selection;   // NCCL, the frameworks and the imports get these GPUs.
  bool needs_nccl = false;  // The manifest names NCCL, so a failure of NCCL is more than a warning.
  fs::path base_python;     // On Windows a venv's Python only starts this one, whose directory is searched for DLLs.
  std::shared_ptr<Memory> memory = std::make_shared<Memory>();
  std::shared_ptr<Usage> usage;  // If this is set, it collects what the child processes use.

  /// Returns the program that loads the frameworks' libraries.
  [[nodiscard]] const fs::path& loading_python() const { return base_python.empty() ? python : base_python; }

  /// Returns a copy whose child processes get `other` as their environment variables.
  [[nodiscard]] Context under(os::Environment other) const;
  /// Takes over what the checks of the GPUs have found under `probing`, and hides the GPUs that cannot compute.
  void learn_from(const Context& probing);
  /// Tells whether a file lies inside the environment, once symlinks are resolved.
  [[nodiscard]] bool holds(const fs::path& file) const;
  /// Returns a path for messages, which is relative to the root if the file lies inside the environment.
  [[nodiscard]] std::string shown(const fs::path& file) const;
};

/// Returns the result that the memory has for `id`, or else that of `run`, whose processes must get `context`.
Check recall_or_run(Context& context, const std::string& id, const std::function<Check()>& run);
/// The id of each check that computes on the GPUs begins with this.
inline constexpr std::string_view gpu_check_kind = "gpu ";
/// Works like `recall_or_run` for such a check. Nothing is recalled or kept while a GPU is hidden from it.
Check recall_or_compute(Context& context, const std::string& name, const std::function<Check()>& run);

/// Says why the host cannot run the GPU checks, or returns an empty string if it has a GPU that works.
std::string reason_for_no_gpu(const nvidia::HostFacts& host);

/// Libraries may print anything to standard output, so a child prints its JSON between two of these markers.
inline constexpr std::string_view answer_marker = "\n@gpuenv-answer\n";

/// An `Answer` is the result of a question to a child process.
struct Answer {
  Value value;          // This is null if the child gave no answer.
  std::string problem;  // Without an answer, this says how and where the child ended, with its last line.
  bool timed_out = false;
  std::string log;  // This is all else that the child printed.
};
/// Puts a question to the GPU probe. Neither this function nor `ask_python` reads the recipes, so several calls may run
/// at once.
Answer ask_probe(const Context& context, const Strings& question);
/// Puts a question to one of the scripts beside this file, which runs in the environment's Python.
Answer ask_python(const Context& context, const Strings& question, std::string_view script = "child.py");

/// Returns the text of such a script, with what it needs on this platform.
std::string python_script(std::string_view script);

/// Tells whether the checks run on Windows, where libraries are DLLs and a command line is quoted for cmd.exe.
bool on_windows();
/// Returns the words in which this platform's loader says that it has not found a library.
std::string missing_library_message(std::string_view name);
/// Tells whether `error` says that it is the library `name` which was not found.
bool reports_missing(std::string_view error, std::string_view name);
/// Quotes a word of a command that a finding tells the user to run.
std::string quoted_for_user(std::string_view word);

/// Returns `fallback`, but with the cause and the fix of the likeliest known message or traceback in `log`, if there is
/// one. `used_modules` is as for `logs::blame_traceback`.
Finding explained(const Context& context, std::string_view log, Finding fallback, const Strings& used_modules = {});

/// Returns the cause of a finding about a component's version. The checks count NCCL as a part of CUDA.
inline Cause wrong_version_of(std::string_view component) {
  return component == "nccl" ? Cause::cuda_mismatch : mismatch_of(component);
}

}  // namespace gpuenv::verify
