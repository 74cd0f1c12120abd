#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/prefix/generation.hpp"
#include "gpuenv/verify/verify.hpp"
#include "gpuenv/workflow/host.hpp"

namespace gpuenv::workflow {

struct VerifyOptions {
  bool require_gpu = false;
  MachineFlags machine;
  bool deep = false;
  Strings skip;
  bool strict = false;                           // A warning counts as a failure.
  std::vector<python::CodeImport> code_imports;  // The `imports` check makes these imports as well.
  verify::Remembering remembering = verify::Remembering::keep;
  fs::path predecessor;  // This is `verify::VerifyInput::predecessor`.
};

/// Runs the command `verify`.
verify::Report verify_environment(const prefix::Generation& generation, const VerifyOptions& options,
                                  const Settings& settings, Reporter& reporter);

/// Detects the host, and throws Failure::no_gpu if the options require a working GPU and it has none.
nvidia::HostFacts detect_as_required(const VerifyOptions& options, const Settings& settings);

/// Verifies a prefix that holds `target`. The manifest, if there is one, names the packages to import, and its recipes
/// know the GPUs that the options may name.
verify::Report run_checks(const prefix::Generation& generation, const lock::Target& target,
                          const nvidia::HostFacts& host, const VerifyOptions& options,
                          const std::optional<manifest::Manifest>& manifest, const Settings& settings,
                          Reporter& reporter);

}  // namespace gpuenv::workflow
