// What every check needs, whoever made the environment: a way to ask a child process, and to explain its failure.
#pragma once

#include <chrono>

#include "gpuenv/nvidia/detect.hpp"
#include "gpuenv/recipe/index.hpp"
#include "gpuenv/verify/report.hpp"

namespace gpuenv::verify {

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

  /// Returns a copy whose child processes get other variables.
  [[nodiscard]] Context under(os::Environment other) const;
  /// Tells whether a file lies inside the environment, once symlinks are resolved.
  [[nodiscard]] bool holds(const fs::path& file) const;
  /// Returns a path for messages, which is relative to the root if the file lies inside the environment.
  [[nodiscard]] std::string shown(const fs::path& file) const;
};

/// Returns an empty string if the host has a GPU that works.
std::string reason_for_no_gpu(const nvidia::HostFacts& host);
inline constexpr const char* skipped_as_asked = "--skip was given";

/// Libraries print what they like, so a child's JSON stands between two of these markers.
inline constexpr std::string_view answer_marker = "\n@gpuenv-answer\n";

struct Answer {
  Value value;          // This is null if the child gave no answer.
  std::string problem;  // In that case, this says how and where the child ended, with the last line that it printed.
  bool timed_out = false;
  std::string log;  // This is all else that the child printed.
};
/// Asks the probe. Neither this function nor the next reads the recipes, so several may run at once.
Answer ask_probe(const Context& context, const Strings& question);
/// Asks child.py, in the environment's Python.
Answer ask_python(const Context& context, const Strings& question);

/// Returns `fallback`, but with the cause and the fix of the likeliest known message in `log`, if there is one.
Finding explained(const Context& context, std::string_view log, Finding fallback);

/// Returns the cause of a finding about a component's version. The checks count NCCL as a part of CUDA.
inline Cause wrong_version_of(std::string_view component) {
  return component == "nccl" ? Cause::cuda_mismatch : mismatch_of(component);
}

}  // namespace gpuenv::verify
