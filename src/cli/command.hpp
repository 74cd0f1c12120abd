// A command declares its options as data, so that only parser.cpp compiles CLI11.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "console.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::cli {

struct Option {
  std::string names;  // "-f,--file", "--json", or "NAME" for a positional one
  std::string value;  // what its value is called; empty for a flag or a positional one
  std::string help;
  bool repeats = false;
};

/// Values by an option's last name: "--file", "NAME".
struct Arguments {
  std::map<std::string, Strings> given;
  Strings trailing;  // the program that `run` is to start, or what is passed on

  [[nodiscard]] bool has(const std::string& name) const { return given.contains(name); }
  [[nodiscard]] std::string value(const std::string& name) const { return has(name) ? given.at(name).back() : ""; }
  [[nodiscard]] Strings values(const std::string& name) const { return has(name) ? given.at(name) : Strings(); }
};

struct Invocation {
  Arguments arguments;
  workflow::Settings settings;
  Console& console;

  [[nodiscard]] bool json() const { return arguments.has("--json"); }
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  Strings examples;
  int (*run)(const Invocation&) = nullptr;
  bool takes_program = false;
  bool passes_on = false;  // what follows "--"
};

/// Nothing when help was asked for, and has been printed. Bad usage is Failure::input.
std::optional<Arguments> parse_arguments(const Command& command, Strings words);

/// For the last of `words`, which are those after "gpuenv".
void print_completions(const std::vector<Command>& commands, const Strings& words, const fs::path& home);
void print_manual(const std::vector<Command>& commands);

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
Command jupyter_command();
Command list_command();
Command lock_command();
Command pack_command();
Command plan_command();
Command remove_command();
Command rollback_command();
Command run_command();
Command shell_command();
Command slurm_command();
Command tree_command();
Command update_command();
Command verify_command();
Command why_command();

}  // namespace gpuenv::cli
