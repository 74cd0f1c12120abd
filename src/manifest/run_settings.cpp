#include "gpuenv/manifest/run_settings.hpp"

#include <algorithm>
#include <set>

#include "gpuenv/manifest/names.hpp"
#include "gpuenv/recipe/fields.hpp"
#include "normalize.hpp"

namespace gpuenv::manifest {
namespace {

constexpr std::size_t max_tasks = 1000;

OrderedVariables read_ordered(const Value& variables) {
  recipe::read_variables(variables);  // This checks their names.
  OrderedVariables ordered;
  for (const Value& variable : variables.members()) ordered.emplace_back(variable.key(), variable.text_or(""));
  return ordered;
}

const std::string& text_without_nul(const Value& value) {
  if (value.text().find('\0') != std::string::npos) throw value.error("a command cannot hold a NUL character");
  return value.text();
}

void read_command(const Value& command, Task& task) {
  if (command.is_list()) {
    for (const Value& word : command.items()) task.arguments.push_back(text_without_nul(word));
  } else if (command.present()) {
    task.script = trim(text_without_nul(command));
  }
}

Task read_task(const Value& written, const Strings& names, const Strings& environments) {
  Task task{.name = written.key()};
  if (!is_word(task.name, "._-:") || task.name.starts_with('-')) {
    throw written.error("'" + task.name + "' cannot name a task")
        .with_hint("use letters, digits, '.', '_', '-' and ':'");
  }
  const Value entry = written.is_map() ? with_normalized_keys(written, {"run", "needs", "env", "vars", "cwd"})
                                       : Value::map().set("run", written);
  read_command(entry["run"], task);
  for (const Value& needed : entry["needs"].items()) {
    if (!contains(names, needed.text())) {
      throw needed.error("there is no task '" + needed.text() + "'")
          .with_hint(nearest_or_all(needed.text(), names, "tasks"));
    }
    task.needs.push_back(needed.text());
  }
  if (task.script.empty() && task.arguments.empty() && task.needs.empty()) {
    throw written.error("the task '" + task.name + "' has no command");
  }
  if (const Value& env = entry["env"]; env.is_map()) {
    task.env = recipe::read_variables(env);
  } else if (env.present()) {
    task.environment = env.text();
    if (!contains(environments, task.environment)) {
      throw env.error("there is no environment '" + task.environment + "'")
          .with_hint(nearest_or_all(task.environment, environments, "environments"));
    }
  }
  task.vars = read_ordered(entry["vars"]);
  task.directory = entry["cwd"].text_or("");
  return task;
}

/// `chain` holds the tasks that lead to this one, and `sound` those that are known to be in no circle.
void require_no_circle(const Task& task, const RunSettings& settings, const Value& written, Strings& chain,
                       std::set<std::string>& sound) {
  if (sound.contains(task.name)) return;
  if (const auto first = std::ranges::find(chain, task.name); first != chain.end()) {
    throw written[task.name].error("the task '" + task.name +
                                   "' needs itself: " + join({first, chain.end()}, " needs ") + " needs " + task.name);
  }
  chain.push_back(task.name);
  for (const std::string& needed : task.needs) {
    require_no_circle(*settings.task(needed), settings, written, chain, sound);
  }
  chain.pop_back();
  sound.insert(task.name);
}

void read_tasks(const Value& tasks, RunSettings& settings) {
  if (tasks.members().size() > max_tasks) throw tasks.error("there are more than " + counted(max_tasks, "task"));
  Strings names;
  for (const Value& task : tasks.members()) names.push_back(task.key());
  for (const Value& task : tasks.members()) settings.tasks.push_back(read_task(task, names, settings.environments));
  Strings chain;
  std::set<std::string> sound;
  for (const Task& task : settings.tasks) require_no_circle(task, settings, tasks, chain, sound);
}

}  // namespace

const Task* RunSettings::task(std::string_view task_name) const {
  const auto found = std::ranges::find(tasks, task_name, &Task::name);
  return found == tasks.end() ? nullptr : &*found;
}

RunSettings read_run_settings(const Value& document) {
  RunSettings settings{.environments = {default_environment}};
  if (const Value& name = member_in_any_case(document, "name"); name.present()) settings.name = read_name(name);
  for (const Value& environment : member_in_any_case(document, "environments").members()) {
    if (environment.key() != default_environment) settings.environments.push_back(key_as_name(environment));
  }
  const Value& sync = member_in_any_case(document, "sync");
  settings.sync = sync.present() && sync.flag();
  for (const Value& directory : member_in_any_case(document, "path").items()) {
    if (contains(directory.text(), ":")) {
      throw directory.error("a directory on PATH cannot hold ':'").with_hint("give several directories as a list");
    }
    settings.path.push_back(directory.text());
  }
  settings.vars = read_ordered(member_in_any_case(document, "vars"));
  read_tasks(member_in_any_case(document, "tasks"), settings);
  return settings;
}

}  // namespace gpuenv::manifest
