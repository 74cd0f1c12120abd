// Shows that an environment is what its lock says, and that it computes. Whatever loads a GPU library
// or a framework does so in a child process, under the activated environment and a time limit.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "gpuenv/nvidia/detect.hpp"
#include "gpuenv/prefix/environments.hpp"

namespace gpuenv::verify {

/// A check that could not run is `skipped`, never `passed`.
enum class Status { passed, warning, failed, skipped };
std::string to_string(Status status);

/// One thing that is wrong.
struct Finding {
  Status status = Status::failed;  // or a warning
  std::string cause;               // the likeliest, in the words of `explain`
  std::string detail;
  std::string fix;
};

struct Check {
  std::string name;
  Status status = Status::skipped;
  std::string detail;
  bool needs_gpu = false;
  std::vector<Finding> findings;
  Value facts;  // what was measured: versions, files, times
};

struct Report {
  std::vector<Check> checks;

  /// Nothing failed.
  [[nodiscard]] bool ok() const;
  /// Nothing failed, and every check that needs a GPU ran on one and passed.
  [[nodiscard]] bool gpu_verified() const;
  /// Of all checks, likeliest cause first.
  [[nodiscard]] std::vector<Finding> findings() const;
};

struct VerifyInput {
  const prefix::Generation& generation;
  const lock::Target& target;
  os::Environment environment;  // activated
  nvidia::DetectedHost host;
  nvidia::TargetHost judged;  // what `driver` judges: this host, or without a GPU the one that it stands for
  Strings probe;              // a command that passes its further arguments to `run_probe`
  std::chrono::seconds time_limit;

  os::Environment unactivated;
  fs::path cache;     // for what binaries hold; may be empty or read-only
  bool deep = false;  // `files` rehashes
  Strings skip;       // of `skippable_checks`
};

Report verify(const VerifyInput& subject);
/// Those that start a process.
const Strings& skippable_checks();
/// The `files` check alone, which runs nothing.
Check verify_files(const prefix::Generation& generation);
Check verify_files(const prefix::Generation& generation, bool deep);

/// The child's side: a question for `nvidia::probe::answer`. Returns what it is to print.
std::string run_probe(const Strings& arguments);
/// The probe's kernel. Drivers from 410 on load it, for any GPU from capability 3.0 on.
std::string_view kernel_ptx();

}  // namespace gpuenv::verify
