#include "import/pixi_tasks.hpp"

#include <fmt/core.h>

#include "gpuenv/fetch/url.hpp"
#include "import/declared_groups.hpp"

namespace gpuenv::interop {
namespace {

/// Returns a text that means the same to pixi and to gpuenv, and throws for any other.
std::string portable(const Value& where, std::string text) {
  for (const char* part : {"{{", "{%", "PIXI_", "CONDA_", "INIT_CWD", "pixi ", ".pixi/", "**/"}) {
    if (contains(text, part)) throw where.error(fmt::format("its '{}' depends on pixi", trim(part)));
  }
  if (fetch::censored(text) != text) throw where.error("it may hold credentials");
  return text;
}

/// pixi's shell goes on after a command that fails, while a manifest's script stops there.
bool has_several_commands(std::string_view script) {
  char quote = 0;
  for (std::size_t i = 0; i < script.size(); ++i) {
    if (script[i] == '\\' && quote != '\'') {
      ++i;
    } else if (quote != 0) {
      if (script[i] == quote) quote = 0;
    } else if (script[i] == '"' || script[i] == '\'') {
      quote = script[i];
    } else if (script[i] == ';' || script[i] == '\n') {
      return true;
    }
  }
  return false;
}

std::string read_script(const Value& command) {
  Strings parts = command.texts();
  for (std::string& part : parts) {
    if (command.is_list() && words(part).size() > 1) part = shell_quote(part);
  }
  std::string script = portable(command, std::string(trim(join(parts, " "))));
  if (has_several_commands(script)) throw command.error("pixi's shell and bash differ on commands in a row");
  return script;
}

void read_setting(const Value& setting, manifest::Task& task) {
  if (setting.key() == "cmd") {
    task.script = read_script(setting);
  } else if (setting.key() == "cwd") {
    task.directory = portable(setting, setting.text());
  } else if (setting.key() == "env") {
    for (const Value& variable : setting.members()) {
      if (contains(variable.text(), "$")) throw variable.error("pixi's shell expands its variable " + variable.key());
      task.vars.emplace_back(variable.key(), portable(variable, variable.text()));
    }
  } else if (setting.key() == "depends-on" || setting.key() == "depends_on") {
    for (const Value& needed : setting.items()) {
      if (needed.is_map() && needed.members().size() > 1) throw needed.error("it gives settings to another task");
      task.needs.push_back((needed.is_map() ? needed.required("task") : needed).text());
    }
  } else if (setting.key() != "description") {
    throw setting.error("a manifest's task has no '" + setting.key() + "'");
  }
}

}  // namespace

void read_pixi_task(const Value& entry, const std::string& feature, DependencyFile& declared) {
  try_reading("the task " + entry.key(), declared.dropped, [&] {
    manifest::Task task{.name = entry.key()};
    // A list in place of a task names the tasks that it stands for.
    const Value settings = entry.is_map() ? entry : Value::map().set(entry.is_list() ? "depends-on" : "cmd", entry);
    for (const Value& setting : settings.members()) read_setting(setting, task);
    declared.tasks.push_back({std::move(task), feature});
  });
}

}  // namespace gpuenv::interop
