// Shows the report of `verify`, `doctor`, `audit` or `inspect`.
#pragma once

#include "command.hpp"
#include "gpuenv/verify/report.hpp"

namespace gpuenv::cli {

/// Adds the keys `ok`, `gpu_verified`, `checks` and `findings`.
void add_report(Value& json, const verify::Report& report);
/// Prints the table of the checks that apply, and then the findings.
void print_checks(const verify::Report& report);
/// Prints the checks and the findings. If no check failed, it sums up the warnings and what was verified on a GPU.
void print_report(const verify::Report& report);
/// Names `create --fix` if it may mend what failed in an environment that gpuenv made.
void print_offer_to_fix(const verify::Report& report);
/// Reports a failed verification on stderr, and returns its exit code. With --json it also prints `json` with the key
/// `error` added. Throwing would lose the rest of `json`, since `main` prints only the error.
int fail_verification(const Invocation& invocation, Value json, const std::string& message);
/// Shows how recipes compare with their packages, and returns the exit code. `if_none` is printed if there is no check.
int finish_audit(const Invocation& invocation, Value json, const verify::Report& report, const std::string& if_none);

/// Returns a line that names the checks whose results are remembered, or an empty string if there are none.
std::string describe_remembered(const verify::Report& report);

}  // namespace gpuenv::cli
