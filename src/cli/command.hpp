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
  Strings trailing;  // the program that `run` is to start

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
};

/// Nothing when help was asked for, and has been printed. Bad usage is Failure::input.
std::optional<Arguments> parse_arguments(const Command& command, Strings words);

Command activate_command();
Command audit_command();
Command config_command();
Command create_command();
Command deactivate_command();
Command delete_command();
Command doctor_command();
Command envs_command();
Command explain_command();
Command gc_command();
Command host_command();
Command list_command();
Command lock_command();
Command plan_command();
Command rollback_command();
Command run_command();
Command verify_command();

}  // namespace gpuenv::cli
