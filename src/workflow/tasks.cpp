#include "tasks.hpp"

#include <algorithm>

#include "gpuenv/activate/expansion.hpp"
#include "gpuenv/prefix/layout.hpp"

namespace gpuenv::workflow {
namespace {

void add_steps(const Step& step, const manifest::RunSettings& settings, std::vector<Step>& steps) {
  const auto is_it = [&](const Step& each) { return each.task == step.task && each.environment == step.environment; };
  if (std::ranges::any_of(steps, is_it)) return;
  for (const std::string& name : step.task->needs) {
    const manifest::Task* needed = settings.task(name);
    add_steps({needed, needed->environment.empty() ? step.environment : needed->environment}, settings, steps);
  }
  steps.push_back(step);
}

/// Tells whether a script says itself where its arguments go. Text in single quotes is another program's, such as
/// awk's.
bool uses_arguments(const std::string& script) {
  bool in_single_quotes = false;
  bool in_double_quotes = false;
  for (std::size_t i = 0; i + 1 < script.size(); ++i) {
    if (script[i] == '\'' && !in_double_quotes) in_single_quotes = !in_single_quotes;
    if (in_single_quotes) continue;
    if (script[i] == '"') in_double_quotes = !in_double_quotes;
    if (script[i] == '\\') {
      ++i;
    } else if (script[i] == '$' && contains("@*123456789", script.substr(script[i + 1] == '{' ? i + 2 : i + 1, 1))) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::vector<Step> steps_of(const manifest::Task& last, const std::string& environment,
                           const manifest::RunSettings& settings) {
  std::vector<Step> steps;
  add_steps({&last, environment}, settings, steps);
  return steps;
}

os::Command command_of(const manifest::Task& task, const Strings& arguments, const Project& project,
                       os::Environment variables) {
  for (const auto& [name, value] : task.env) variables[name] = value;
  activate::set_expanded(task.vars, variables);
  os::Command command{task.arguments};
  if (task.arguments.empty()) {
    const bool appends = !arguments.empty() && !uses_arguments(task.script);
    // With -e, a script of several lines stops at the first that fails.
    command.arguments = {prefix::Layout::native().script_shell, "--norc", "-ec",
                         task.script + (appends ? " \"$@\"" : ""), task.name};
  }
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  command.directory = (fs::absolute(project.file).parent_path() / task.directory).lexically_normal();
  if (!fs::is_directory(command.directory)) {
    throw Error(Failure::input,
                "the task '" + task.name + "' runs in " + command.directory.string() + ", which does not exist");
  }
  variables["PWD"] = fs::canonical(command.directory).string();
  command.environment = std::move(variables);
  return command;
}

}  // namespace gpuenv::workflow
