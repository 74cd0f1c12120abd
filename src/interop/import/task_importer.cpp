#include "import/task_importer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "import/declared_groups.hpp"
#include "import/manifest_text.hpp"

namespace gpuenv::interop {
namespace {

constexpr std::size_t max_tasks = 1000;  // A manifest can have no more.

/// Returns the environment in which a feature's task runs. That is empty if the default environment has the feature.
std::string environment_of(const DeclaredTask& task, const DependencyFile& declared, const ManifestDraft& draft) {
  if (task.feature.empty()) return "";
  const DeclaredGroup* group = find_group({GroupKind::feature, task.feature}, declared);
  const std::string name = group != nullptr ? manifest_name(*group, declared) : "";
  if (contains(draft.default_groups, name)) return "";
  for (const EnvironmentDraft& environment : draft.environments) {
    if (contains(environment.groups, name)) return environment.name;
  }
  throw Error(Failure::input, "no environment has its feature " + task.feature);
}

/// Throws if a manifest could not have this task.
void check(manifest::Task task, const fs::path& directory) {
  if (!task.needs.empty() && task.script.empty()) task.script = "true";
  task.needs.clear();
  task.environment.clear();
  ManifestDraft alone;
  alone.tasks.push_back(std::move(task));
  parse_draft(alone, directory);
}

}  // namespace

void import_tasks(const DependencyFile& declared, const fs::path& directory, ManifestDraft& draft,
                  ImportResult& result) {
  const fs::path project = fs::absolute(declared.files.front()).parent_path();
  std::map<std::string, int> definitions;
  for (const DeclaredTask& each : declared.tasks) ++definitions[each.task.name];
  std::vector<manifest::Task> waiting;
  for (const DeclaredTask& each : declared.tasks) {
    manifest::Task task = each.task;
    try_reading("the task " + task.name, result.dropped, [&] {
      if (definitions[task.name] > 1) throw Error(Failure::input, "several features have a task of that name");
      if (waiting.size() == max_tasks)
        throw Error(Failure::input, "a manifest has at most " + counted(max_tasks, "task"));
      task.environment = environment_of(each, declared, draft);
      const fs::path inside = (project / task.directory / "x").lexically_normal().parent_path();
      if (!task.directory.starts_with('/')) task.directory = inside.lexically_relative(directory).string();
      if (task.directory == "." || task.script.empty()) task.directory.clear();
      check(task, directory);
      waiting.push_back(task);
    });
  }
  // A task is taken once all that it needs have been, which also leaves out those that need each other.
  std::set<std::string> taken;
  for (std::size_t before = 1; std::exchange(before, taken.size()) != taken.size();) {
    for (const manifest::Task& task : waiting) {
      if (std::ranges::all_of(task.needs, [&](const std::string& name) { return taken.contains(name); })) {
        taken.insert(task.name);
      }
    }
  }
  for (manifest::Task& task : waiting) {
    if (taken.contains(task.name)) {
      draft.tasks.push_back(std::move(task));
    } else {
      result.dropped.push_back(fmt::format("the task {}: it needs a task that is not imported", task.name));
    }
  }
}

}  // namespace gpuenv::interop
