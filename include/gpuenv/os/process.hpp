// Child processes, and this process's own environment and signals.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>

#include "gpuenv/base/text.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::os {

using Environment = std::map<std::string, std::string>;

Environment current_environment();
/// The variable's value, or nothing at all when it is unset.
std::string lookup(const Environment& environment, const std::string& name);
/// Fills in each ${VARIABLE}, and removes white space from both ends.
std::string expand_variables(std::string_view text, const Environment& environment);
/// Searches `environment`'s PATH, unless `name` has a slash.
std::optional<fs::path> find_program(const std::string& name, const Environment& environment);
fs::path own_program();

struct Command {
  Strings arguments;  // the first is the program
  Environment environment;
  fs::path directory;  // empty: this process's
  std::optional<std::chrono::seconds> time_limit;
  bool merge_streams = false;  // stderr joins `output`
};

struct Outcome {
  int status = 0;
  int signal = 0;
  bool timed_out = false;
  std::string output;  // of very long streams, the end
  std::string errors;

  [[nodiscard]] bool ok() const { return status == 0 && signal == 0 && !timed_out; }
  /// "exited with status 2", "crashed (Segmentation fault)", "did not finish in time".
  [[nodiscard]] std::string ending() const;
};

/// Runs with no input and no terminal. At the time limit or an interrupt, the child and its descendants are killed.
Outcome run(const Command& command);
/// Replaces this process. Throws Failure::command_not_found or Failure::cannot_execute.
[[noreturn]] void execute(const Strings& arguments, const Environment& environment);

/// From now on SIGINT, SIGTERM and SIGHUP make `check_interrupt` throw, so that destructors clean
/// up. They have 0.7 seconds for that. A second signal ends the process at once.
void catch_interrupts();
bool is_interrupted();
void check_interrupt();

}  // namespace gpuenv::os
