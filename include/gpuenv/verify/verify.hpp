// `verify` shows that an environment is what its lockfile says, and that it computes. Whatever loads a GPU library or a
// framework does so in a child process, under the activated environment and a time limit.
#pragma once

#include <string>

#include "gpuenv/verify/input.hpp"
#include "gpuenv/verify/report.hpp"

namespace gpuenv::verify {

/// Runs every check that applies to the environment. A check that fails is recorded in the report, and is not thrown.
Report verify(const VerifyInput& input);
/// Lists the checks that `--skip` can leave out, which are those that start a process.
const Strings& skippable_checks();

/// Has `nvidia::probe::answer` answer a question, and returns the text to print. This runs in the child process.
std::string run_probe(const Strings& arguments);

}  // namespace gpuenv::verify
