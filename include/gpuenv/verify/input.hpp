#pragma once

#include <chrono>
#include <string>

#include "gpuenv/nvidia/detect.hpp"
#include "gpuenv/prefix/generation.hpp"
#include "gpuenv/python/code_imports.hpp"

namespace gpuenv::verify {

enum class Remembering {
  none,
  keep,    // Every check runs, and the generation keeps the results.
  recall,  // Besides, a check does not run if an earlier result still holds.
};

struct VerifyInput {
  const prefix::Generation& generation;
  const lock::Target& target;
  os::Environment environment;  // The generation is activated in these variables.
  nvidia::HostFacts host;
  /// The stack is checked against this machine's driver and GPUs. It is this host, unless this host has no GPU or flags
  /// describe another machine.
  nvidia::TargetHost judged;
  Strings probe;  // This command passes its further arguments to `run_probe`.
  std::chrono::seconds time_limit;

  os::Environment unactivated;  // These are the variables that Python gets when nothing activates the environment.
  fs::path cache;               // The GPU architectures of binaries are cached here. It may be empty or read-only.
  bool deep = false;            // The `files` check hashes every file.
  Strings skip;                 // These are among the `skippable_checks`.
  /// The `imports` check tries the packages that these name. If this is null, it tries those that nothing else needs.
  const manifest::Requirements* requirements = nullptr;
  std::vector<python::CodeImport> code_imports;  // The `imports` check makes these imports as well.
  bool needs_nccl = false;                       // The manifest names NCCL. Otherwise the `nccl` check can only warn.

  Remembering remembering = Remembering::none;
  fs::path predecessor;  // A generation that has not been checked before may recall the results of this one.
  TextMap built_wheels;  // This maps the `file` of each package that gpuenv has built to the digest of its wheel.
};

}  // namespace gpuenv::verify
