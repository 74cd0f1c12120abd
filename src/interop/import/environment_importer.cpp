#include "import/environment_importer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/conda/match_spec.hpp"
#include "gpuenv/manifest/standard_sources.hpp"
#include "import/declared_groups.hpp"
#include "import/package_writer.hpp"
#include "import/stack_fit.hpp"
#include "import/stack_importer.hpp"

namespace gpuenv::interop {
namespace {

using lock::Ecosystem;

void add_stack_requirements(const DependencyFile& part, DependencyFile& stack) {
  for (const Value& entry : part.conda) {
    const auto spec = conda::MatchSpec::parse(entry.text());
    if (!spec) continue;
    if (is_conda_stack_package(spec->name()) || framework_of(spec->name(), Ecosystem::conda) != nullptr) {
      stack.conda.push_back(entry);
    }
  }
  for (const Value& entry : part.pip) {
    const auto requirement = python::Requirement::parse(entry.text());
    if (!requirement || is_path_or_url(entry.text(), requirement)) continue;
    const std::string project = requirement->project();
    if (framework_of(project, Ecosystem::pypi) != nullptr || depends_on_a_framework(project)) {
      stack.pip.push_back(entry);
    }
  }
}

/// Each feature narrows Python, so one version takes the place of all ranges, and ranges alone all hold.
void combine_pythons(std::vector<Value>& entries) {
  const auto version_of = [](const Value& entry) {
    const conda::MatchSpec spec = conda::MatchSpec::parse(entry.text()).value();
    return spec.name() == "python" ? bare_version(spec.field("version")) : "";
  };
  Strings ranges;
  bool has_version = false;
  std::erase_if(entries, [&](const Value& entry) {
    const std::string version = version_of(entry);
    if (version.empty() || contains(version, "|")) return false;
    has_version = has_version || is_digit(version.front());
    if (!is_digit(version.front())) ranges.push_back(version);
    return !is_digit(version.front());
  });
  if (!has_version && !ranges.empty()) entries.emplace_back("python " + join(ranges, ","));
}

void add_framework_indexes(const std::vector<DeclaredIndex>& indexes, DependencyFile& stack) {
  for (const DeclaredIndex& index : indexes) {
    if (manifest::is_framework_index(index.url) && find_index(index.url, stack) == nullptr) {
      stack.indexes.push_back(index);
    }
  }
}

/// Leaves an environment the keys in which it differs from the top level, and adds those that undo the top level's.
void keep_differences(StackDraft& own, const StackDraft& top) {
  for (const auto& [name, version] : top.versions) {
    own.versions.emplace(name, name == "python" || !own.frameworks.empty() ? "" : "false");
  }
  std::erase_if(own.versions, [&](const auto& each) {
    return top.versions.contains(each.first) && top.versions.at(each.first) == each.second;
  });
}

void choose_default_groups(const DependencyFile& declared, const fs::path& directory, ManifestDraft& draft,
                           ImportResult& result) {
  const bool fits = conflict_in(draft, directory).empty();
  for (const DeclaredGroup& group : declared.groups) {
    const std::string name = manifest_name(group, declared);
    if (!group.is_default || draft.group(name) == nullptr) continue;
    draft.default_groups.push_back(name);
    if (const std::string conflict = fits ? conflict_in(draft, directory) : ""; !conflict.empty()) {
      draft.default_groups.pop_back();
      result.dropped.push_back(fmt::format("the group {} from the default environment: {}", name, conflict));
    }
  }
}

void explain_groups(const ManifestDraft& draft, ImportResult& result) {
  if (!draft.default_groups.empty()) {
    result.notes.push_back(fmt::format("The default environment has the {} {}, as it has in the project's own tool.",
                                       draft.default_groups.size() > 1 ? "groups" : "group",
                                       some_of(draft.default_groups)));
  }
  const Strings unused = draft.unused_groups();
  if (unused.empty()) return;
  result.notes.push_back(
      fmt::format("These groups are in no environment, and so are not locked: {0}. To use one, add '{1}: {{groups: "
                  "[{1}]}}' under 'environments:', and then pass '--env {1}'.",
                  some_of(unused), draft.example_group()));
}

}  // namespace

DependencyFile stack_requirements(const DeclaredEnvironment& environment, const DependencyFile& declared) {
  DependencyFile stack{.files = declared.files};
  for (const DeclaredGroup* group : with_included(environment.groups, declared)) {
    add_stack_requirements(group->content, stack);
    add_framework_indexes(group->content.indexes, stack);
  }
  add_stack_requirements(declared, stack);
  combine_pythons(stack.conda);
  add_framework_indexes(environment.indexes, stack);
  return stack;
}

EnvironmentDraft environment_draft(const DeclaredEnvironment& environment, const DependencyFile& declared,
                                   StackDraft stack, const ImportResult& report, ImportResult& result) {
  EnvironmentDraft draft{.name = environment.name, .stack = std::move(stack)};
  for (const GroupId& id : environment.groups) {
    draft.groups.push_back(manifest_name(*find_group(id, declared), declared));
  }
  for (const DeclaredGroup* group : with_included(environment.groups, declared)) {
    draft.all_groups.push_back(manifest_name(*group, declared));
  }
  for (const ImportResult::Framework& framework : report.frameworks) draft.recipes.push_back(framework.name);
  add_report(report, "the environment " + environment.name, result);
  return draft;
}

void import_environments(const DependencyFile& declared, std::vector<EnvironmentDraft> others,
                         const fs::path& directory, ManifestDraft& draft, ImportResult& result) {
  choose_default_groups(declared, directory, draft, result);
  for (EnvironmentDraft& environment : others) {
    std::erase_if(environment.groups, [&](const std::string& name) { return draft.group(name) == nullptr; });
    keep_differences(environment.stack, draft.stack);
    draft.environments.push_back(environment);
    const bool is_kept = try_reading("the environment " + environment.name, result.dropped, [&] {
      const std::string conflict = conflict_in(draft, directory, environment.name);
      if (!conflict.empty()) throw Error(Failure::no_solution, conflict);
    });
    if (!is_kept) draft.environments.pop_back();
  }
  explain_groups(draft, result);
}

}  // namespace gpuenv::interop
