// What a plan or a lock says of the chosen framework.
#include <fmt/core.h>

#include <algorithm>

#include "component_node.hpp"
#include "framework_node.hpp"

namespace gpuenv::resolve {

void FrameworkNode::record(std::size_t candidate, const Choices& solution, Draft& draft) {
  const recipe::Release& build = release(candidate);
  Choice choice = record_fit(candidate, draft);
  choice.is_framework = true;
  choice.build = build.build;
  choice.origin =
      index_in(search().problem(), build, build.index_for.empty() ? build.projects.front() : build.index_for.front());
  for (const manifest::FrameworkWish& wish : search().problem().wishes.frameworks) {
    if (wish.recipe != recipe().name) continue;
    choice.version = most_precise(build.series, wish.version.range);
    if (choice.version.empty()) choice.version = wish.version.range.text;
  }
  if (!search().is_planning()) {
    record_part(candidate, choice, draft);
    if (draft.target.part(recipe().name) == nullptr) return;  // conda installs it, with its own dependencies
  }
  record_costs(candidate, choice, solution, draft);
  draft.stack.push_back(std::move(choice));
}

void FrameworkNode::record_part(std::size_t candidate, Choice& choice, Draft& draft) const {
  const Problem& problem = search().problem();
  const recipe::Release& build = release(candidate);
  lock::Part part{.name = recipe().name, .module = recipe().module, .verify = recipe().built_in ? "" : recipe().verify};
  const auto locked = [&](const std::string& project) {
    return lock::find_package(draft.target.packages, false, project);
  };
  for (const Strings* projects : {&build.projects, &recipe().projects}) {
    std::copy_if(projects->begin(), projects->end(), std::back_inserter(part.packages),
                 [&](const std::string& name) { return locked(name) != nullptr && !contains(part.packages, name); });
  }
  if (part.packages.empty()) return;
  choice.version = part.version = locked(part.packages.front())->version;
  for (const auto& companion : build.companions) {
    if (locked(companion.first) != nullptr) part.packages.push_back(companion.first);
  }

  for (const recipe::Constraint& constraint : recipe().constraints) {
    if (constraint.omitted || problem.manifest.overrides.contains(constraint.requirement.project()) ||
        (!constraint.beside.empty() && locked(constraint.beside) == nullptr) ||
        !constraint.releases.contains(python::Version::parse(part.version).value())) {
      continue;
    }
    part.constraints.push_back(constraint.requirement.brief() + (constraint.forbidden ? "<0" : ""));
  }
  if (!problem.host.cpu_only && is_known(candidate)) {
    part.env = recipe().env;
    part.libraries = build.libraries;
    // One that neither lists its libraries nor brings them may open any of its components'.
    if (build.libraries.empty() && build.supply < recipe::Supply::declared) {
      for (const auto& use : build.uses) {
        const lock::Part* component = draft.target.part(use.first);
        if (component == nullptr) continue;
        part.libraries.insert(part.libraries.end(), component->libraries.begin(), component->libraries.end());
      }
    }
  }
  draft.target.stack.push_back(std::move(part));
}

void FrameworkNode::record_costs(std::size_t candidate, const Choice& choice, const Choices& solution,
                                 Draft& draft) const {
  const recipe::Release& build = release(candidate);
  const std::string subject = std::string(trim(name() + " " + choice.version));
  if (!is_known(candidate)) {
    draft.add_cost("unknown-release",
                   fmt::format("there is no recipe for {}: it gets only the dependencies that it declares and the "
                               "'cuda' and 'cudnn' that the manifest names, and which GPUs it runs on is unknown "
                               "until it is verified on one",
                               subject));
  }
  if (!build.caveat.empty()) draft.add_cost("known-problem", subject + " " + build.caveat);
  const recipe::Release* cuda = chosen_component(search(), solution, "cuda");
  if (const gpu::Fit fit = cuda != nullptr ? compiler_fit(search().problem(), build, cuda->series) : gpu::Fit{};
      fit.verdict == gpu::Verdict::warn) {
    draft.add_cost(fit.cause, subject + " " + fit.problem);
  }
}

}  // namespace gpuenv::resolve
