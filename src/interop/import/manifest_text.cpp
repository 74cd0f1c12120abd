#include "import/manifest_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/manifest/edit.hpp"
#include "import/package_rules.hpp"

namespace gpuenv::interop {
namespace {

using manifest::scalar;

std::string yaml_section(const std::string& key, const std::string& body) {
  std::string text = key + (body.empty() ? ": {}\n" : ":\n");
  for (const std::string& line : split(body, '\n')) text += line.empty() ? "" : "  " + line + "\n";
  return text;
}

std::string yaml_list(const char* key, const Strings& items, const TextMap& sources = {}) {
  std::string body;
  for (const std::string& item : items) {
    const auto source = sources.find(item);
    body += source == sources.end() ? "- " + scalar(item) + "\n"
                                    : fmt::format("- {{name: {}, source: {}}}\n", scalar(item), source->second);
  }
  return items.empty() ? "" : yaml_section(key, body);
}

std::string yaml_map(const char* key, const TextMap& entries) {
  std::string body;
  for (const auto& [name, value] : entries) body += fmt::format("{}: {}\n", scalar(name), scalar(value));
  return entries.empty() ? "" : yaml_section(key, body);
}

/// Writes the keys of a stack. Its frameworks and its toolkit are left out where they are those of `inherited`.
std::string stack_text(const StackDraft& stack, const StackDraft& inherited) {
  std::string text;
  if (stack.frameworks != inherited.frameworks) {
    text = stack.frameworks.empty()       ? "framework: []\n"
           : stack.frameworks.size() == 1 ? "framework: " + scalar(stack.frameworks.front()) + "\n"
                                          : yaml_list("framework", stack.frameworks);
  }
  Strings keys = built_in_recipes().component_names();
  keys.insert(keys.begin(), "python");
  for (const std::string& key : keys) {
    if (!stack.versions.contains(key)) continue;
    const std::string& version = stack.versions.at(key);
    text += fmt::format("{}: {}\n", key, !version.empty() ? scalar(version) : key == "python" ? "3" : "true");
  }
  if (stack.full_toolkit != inherited.full_toolkit) {
    text += stack.full_toolkit ? "toolkit: full\n" : "toolkit: runtime\n";
  }
  return text;
}

std::string packages_text(const PackageLists& lists) {
  return yaml_list("pip", lists.pip, lists.pip_sources) + yaml_list("conda", lists.conda);
}

std::string groups_text(const ManifestDraft& draft) {
  std::string body;
  for (const GroupDraft& group : draft.groups) {
    body += yaml_section(scalar(group.name), yaml_list("groups", group.includes) + packages_text(group.packages) +
                                                 yaml_map("env", group.packages.env));
  }
  return body.empty() ? "" : yaml_section("groups", body);
}

/// The default environment is always spelled out, since it would otherwise get any group that is called `dev`.
std::string environments_text(const ManifestDraft& draft) {
  if (draft.groups.empty() && draft.environments.empty()) return "";
  std::string body = yaml_section(manifest::default_environment, yaml_list("groups", draft.default_groups));
  for (const EnvironmentDraft& each : draft.environments) {
    body += yaml_section(scalar(each.name), yaml_list("groups", each.groups) + stack_text(each.stack, draft.stack));
  }
  if (const std::string example = draft.example_group(); !example.empty()) {
    body += fmt::format(
        "# A group is locked only if an environment lists it. With the next line, '--env {0}' chooses that one.\n"
        "# {0}: {{groups: [{0}]}}\n",
        example);
  }
  return yaml_section("environments", body);
}

std::string tasks_text(const ManifestDraft& draft) {
  std::string body;
  for (const manifest::Task& task : draft.tasks) {
    const auto line = [](const std::string& key, const std::string& value) {
      return value.empty() ? "" : key + ": " + scalar(value) + "\n";
    };
    const std::string settings = yaml_list("needs", task.needs) + line("env", task.environment) +
                                 yaml_map("vars", {task.vars.begin(), task.vars.end()}) + line("cwd", task.directory);
    body += settings.empty() && !task.script.empty()
                ? line(scalar(task.name), task.script)
                : yaml_section(scalar(task.name), line("run", task.script) + settings);
  }
  return body.empty() ? "" : yaml_section("tasks", body);
}

}  // namespace

std::string manifest_text(const ManifestDraft& draft) {
  std::string text = "# Imported from " + scalar(draft.file) + "\n";
  if (!draft.name.empty()) text += "name: " + draft.name + "\n";
  if (draft.sync) text += "sync: true  # 'gpuenv run' first installs what the lockfile says\n";
  text += stack_text(draft.stack, {});
  if (!draft.as_of.empty()) text += "as-of: " + draft.as_of + "\n";
  text += packages_text(draft.packages);
  text += yaml_list("constraints", draft.constraints) + yaml_list("overrides", draft.overrides);
  text += yaml_map("sources", draft.sources) + yaml_list("indexes", draft.indexes);
  text += yaml_map("env", draft.packages.env);
  return text + groups_text(draft) + environments_text(draft) + tasks_text(draft);
}

manifest::Manifest parse_draft(const ManifestDraft& draft, const fs::path& directory) {
  return manifest::parse_manifest(parse_yaml(manifest_text(draft), "the imported manifest"), directory / "gpuenv.yaml");
}

}  // namespace gpuenv::interop
