#include "builds.hpp"

#include <algorithm>

namespace gpuenv::resolve {
namespace {

bool is_on_its_index(const recipe::Release& build, const std::string& project) {
  return build.index_for.empty() || contains(build.index_for, project);
}

std::string label_in(const recipe::Release& build, const std::string& project) {
  return is_on_its_index(build, project) ? build.label : "";
}

}  // namespace

bool has_project(const recipe::Release& build, const std::string& project) {
  return contains(build.projects, project) || build.companions.contains(project);
}

// On a target with a GPU, a project that is only ever a CPU build is a package like any other: many
// depend on onnxruntime and want no GPU from it.
const recipe::Recipe* framework_of(const Problem& problem, const std::string& project) {
  if (problem.for_build) return nullptr;
  for (const auto& entry : problem.book().recipes()) {
    const recipe::Recipe& recipe = entry.second;
    if (contains(recipe.projects, project) ||
        std::any_of(recipe.releases.begin(), recipe.releases.end(), [&](const recipe::Release& build) {
          return (!build.cpu || problem.host.cpu_only) && has_project(build, project);
        })) {
      return &recipe;
    }
  }
  return nullptr;
}

// Without a GPU, a GPU build computes on the CPU, and so serves where there is no other.
bool suits(const recipe::Release& build, const gpu::HostFacts& host) {
  return build.is_for(host.platform) && (!build.cpu || host.cpu_only);
}

python::SpecifierSet versions_in(const recipe::Release& build, const std::string& project) {
  if (const auto companion = build.companions.find(project); companion != build.companions.end()) {
    return companion->second.specifiers;
  }
  return {{{.op = python::Specifier::Op::equal, .version = python::Version::of(build.series), .wildcard = true}}};
}

bool may_meet(const recipe::Recipe& recipe, const recipe::Release& build, const std::string& project,
              const python::SpecifierSet& wanted) {
  for (const python::Specifier& clause : wanted.clauses) {
    const std::string label = clause.op == python::Specifier::Op::equal ? recipe.label_of(clause.version) : "";
    if (!label.empty() && label != label_in(build, project)) return false;
  }
  if (!build.companions.contains(project)) return wanted.overlaps(build.series);
  python::SpecifierSet both = versions_in(build, project);
  both.clauses.insert(both.clauses.end(), wanted.clauses.begin(), wanted.clauses.end());
  return both.is_satisfiable();
}

std::string index_in(const Problem& problem, const recipe::Release& build, const std::string& project) {
  if (problem.indexes.contains(project) || !is_on_its_index(build, project)) return problem.index_of(project);
  return replace_all(problem.replacing_pypi(build.index), "{os}",
                     is_linux(problem.host.platform) ? "linux" : "windows");
}

bool holds(const Problem& problem, const recipe::Recipe& recipe, const recipe::Release& build, const Published& wheel) {
  if (!has_project(build, wheel.project)) return false;
  const auto companion = build.companions.find(wheel.project);
  if (companion != build.companions.end() ? !companion->second.contains(wheel.version)
                                          : !wheel.version.is_in(build.series)) {
    return false;
  }
  const std::string label = recipe.label_of(wheel.version);
  // A label names its build on a team's mirror too.
  return label == label_in(build, wheel.project) &&
         (wheel.index == index_in(problem, build, wheel.project) ||
          (!label.empty() && wheel.index == problem.index_of(wheel.project)));
}

}  // namespace gpuenv::resolve
