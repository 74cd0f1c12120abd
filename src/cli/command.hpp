// Defines what a command is. Each declares its options as data, from which the parser, the help, the man page and the
// completions are all made. As a result, only parser.cpp has to compile CLI11.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "console.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::cli {

/// An option, a flag or a positional argument of a command.
struct Option {
  std::string names;  // These are "-f,--file" or "--json", or "NAME" for a positional argument.
  std::string value;  // This names the value in the help. It is empty for a flag or a positional argument.
  std::string help;
  bool repeats = false;
};

/// The values from the command line, stored under each option's last name, such as "--file" or "NAME".
struct Arguments {
  std::map<std::string, Strings> given;
  Strings trailing;  // This is the program that `run` is to start, or the words that are passed on.

  [[nodiscard]] bool has(const std::string& name) const { return given.contains(name); }
  [[nodiscard]] std::string value(const std::string& name) const { return has(name) ? given.at(name).back() : ""; }
  [[nodiscard]] Strings values(const std::string& name) const { return has(name) ? given.at(name) : Strings(); }
};

/// Everything that a command's `run` function receives.
struct Invocation {
  Arguments arguments;
  workflow::Settings settings;
  Console& console;

  [[nodiscard]] bool json() const { return arguments.has("--json"); }
};

/// A subcommand of gpuenv. Its `run` function returns the exit code, or throws an `Error` for `main` to report.
struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  Strings examples;
  int (*run)(const Invocation&) = nullptr;
  bool takes_program = false;  // The words from the first one that is not an option are a program to run.
  bool passes_on = false;      // The words after "--" are passed on to another program.
};

// Each function below is defined in the file that is named after its command, or after a related command.
Command activate_command();
Command add_command();
Command audit_command();
Command completion_command();
Command config_command();
Command create_command();
Command deactivate_command();
Command delete_command();
Command diff_command();
Command doctor_command();
Command envs_command();
Command explain_command();
Command export_command();
Command gc_command();
Command host_command();
Command import_command();
Command init_command();
Command inspect_command();
Command jupyter_command();
Command list_command();
Command lock_command();
Command outdated_command();
Command pack_command();
Command plan_command();
Command remove_command();
Command rollback_command();
Command run_command();
Command search_command();
Command shell_command();
Command slurm_command();
Command tree_command();
Command update_command();
Command verify_command();
Command why_command();

}  // namespace gpuenv::cli
