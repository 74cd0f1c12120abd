// The ways of a `SupplyNode` that add to a lock themselves: NVIDIA's archives, the user's file, and ptxas.
#include <fmt/core.h>

#include <algorithm>

#include "framework_node.hpp"
#include "pypi_node.hpp"
#include "supply_node.hpp"

namespace gpuenv::resolve {

bool SupplyNode::is_from_a_file() const {
  const auto& wishes = search().problem().wishes.components;
  return wishes.contains(component_.recipe().name) && !wishes.at(component_.recipe().name).file.empty();
}

FoundArchives SupplyNode::chosen_archives(const Choices& so_far) const {
  const std::string& component = component_.recipe().name;
  if (is_from_a_file()) {
    const lock::Package& file = search().problem().files.at(component);
    return {Dotted::parse(file.version).value_or(Dotted()), {file}};
  }
  const recipe::Release* cuda = chosen_component(search(), so_far, "cuda");
  if (cuda == nullptr) return {};
  return find_archives(search(),
                       {component, component_.release(so_far.of(component_.id).value()).series, cuda->series});
}

void SupplyNode::state_archives(std::size_t release, const Choices& so_far) {
  if (!chosen_archives(so_far).packages.empty()) return;
  const ComponentNode& cuda = component_node(search(), "cuda");
  std::vector<Term> conditions{in(only(archives))};
  if (const auto chosen = so_far.of(cuda.id); chosen && &cuda != &component_) {
    conditions.push_back(cuda.in(cuda.only(*chosen)));
  }
  search().forbid(
      {&component_, component_.only(release), fmt::format("is not at the source '{}' either", archive_source)},
      std::move(conditions));
}

/// The wheel with ptxas and libdevice, which conda's runtime lacks, if a chosen framework asks for them.
std::string SupplyNode::assembler(const Choices& so_far) const {
  const std::string tool = "cuda-nvcc";
  const std::vector<ChosenFramework> frameworks = chosen_frameworks(search(), so_far);
  if (search().problem().wishes.full_toolkit ||
      std::none_of(frameworks.begin(), frameworks.end(),
                   [&](const ChosenFramework& each) { return contains(each.release().tools, tool); })) {
    return "";
  }
  const Dotted& series = component_.release(so_far.of(component_.id).value()).series;
  for (const recipe::Release& release : component_.recipe().releases) {
    if (release.series.part(0) == series.part(0) && contains(release.tools, tool)) return release.wheel(tool);
  }
  return "";
}

void SupplyNode::state_assembler(std::size_t release, Way way, const Choices& so_far) {
  const std::string project = assembler(so_far);
  // All but XLA works without it, so an index that lacks it is no reason to refuse.
  if (project.empty() || pypi_node(search(), project).size() == 0) return;
  for (const ChosenFramework& framework : chosen_frameworks(search(), so_far)) {
    if (!contains(framework.release().tools, "cuda-nvcc")) continue;
    if (!stated_.insert(fmt::format("ptxas {} {} {}", release, framework.node.id, framework.candidate)).second) {
      continue;
    }
    require_project(search(), {&framework.node, framework.node.only(framework.candidate), "needs " + project},
                    {project}, {in(only(way)), component_.in(component_.only(release))});
  }
}

void SupplyNode::record(std::size_t candidate, const Choices& solution, Draft& draft) {
  if (search().is_planning()) return;
  if (is_from_a_file()) {
    draft.target.packages.push_back(chosen_archives(solution).packages.front());
  } else if (candidate == archives) {
    record_archives(search(), chosen_archives(solution), false, draft);
  }
  const std::string project = candidate == conda ? assembler(solution) : "";
  for (lock::Package& package : draft.target.packages) {
    if (package.is_python() && package.name == project) package.toolkit = true;
  }
}

}  // namespace gpuenv::resolve
