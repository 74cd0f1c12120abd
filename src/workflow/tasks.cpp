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

/// Returns a task's script so that its last command gets the arguments, unless it says itself where they go. Text in
/// single quotes is another program's, such as awk's.
std::string with_arguments(const manifest::Task& task) {
  const std::string& script = task.script;
  char quote = 0;
  std::size_t end = 0;  // This is the end of the last command, before any comment.
  for (std::size_t i = 0; i < script.size(); ++i) {
    const char c = script[i];
    if (quote == 0 && c == '#' && (i == 0 || is_space(script[i - 1]))) {
      i = std::min(script.find('\n', i), script.size());
      continue;
    }
    if (quote != '\'' && c == '$') {
      const std::string_view name = std::string_view(script).substr(i + 1);
      if (name.find_first_of("@*123456789") == (name.starts_with('{') ? 1 : 0)) return script;
    }
    if (quote != '\'' && c == '\\') {
      ++i;
    } else if (c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '\'' || c == '"')) {
      quote = c;
    }
    if (!is_space(c) && c != ';') end = std::min(i + 1, script.size());
  }
  // After these, the arguments would be taken for a command of their own.
  if (end == 0 || script[end - 1] == '&') {
    throw Error(Failure::input, "the task '" + task.name + "' does not end in a command that could take arguments")
        .with_hint("write \"$@\" where they go");
  }
  return script.substr(0, end) + " \"$@\"";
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
    // With -e, a script of several lines stops at the first that fails.
    command.arguments = {prefix::Layout::native().script_shell, "--norc", "-ec",
                         arguments.empty() ? task.script : with_arguments(task), task.name};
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
