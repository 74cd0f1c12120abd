// Shows the report of `verify`, `doctor` or `audit`.
#pragma once

#include "command.hpp"
#include "gpuenv/verify/report.hpp"

namespace gpuenv::cli {

/// Adds the keys `ok`, `gpu_verified`, `checks` and `findings`.
void add_report(Value& json, const verify::Report& report);
/// Prints the table of checks, and then the findings.
void print_checks(const verify::Report& report);
/// Prints the same, and then whether the environment is verified on a GPU.
void print_report(const verify::Report& report);
/// Prints the failure to stderr, and with --json also `json` with the failure in it. Returns the exit code.
int fail_verification(const Invocation& invocation, Value json, const std::string& message);

}  // namespace gpuenv::cli
