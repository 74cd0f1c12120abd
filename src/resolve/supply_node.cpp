#include "supply_node.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "framework_node.hpp"
#include "pypi_node.hpp"
#include "python_node.hpp"

namespace gpuenv::resolve {

CandidateSet SupplyNode::among(std::initializer_list<Way> ways) const {
  return where([&](std::size_t i) { return std::find(ways.begin(), ways.end(), i) != ways.end(); });
}

lock::Provider SupplyNode::provider(const Choices& solution) const {
  const std::size_t way = solution.of(id).value();
  if (way == bundled) return lock::Provider::framework;
  if (way == archives) return lock::Provider::archives;
  return way == declared || way == wheels ? lock::Provider::wheels : lock::Provider::conda;
}

void SupplyNode::introduce() {
  const auto lacking = [&](Strings recipe::Release::*packages) {
    return component_.where([&](std::size_t i) { return (component_.release(i).*packages).empty(); });
  };
  search().forbid({.subject = &component_,
                   .versions = lacking(&recipe::Release::wheels),
                   .statement = "is not among NVIDIA's wheels",
                   .cause = component_.recipe().name + "-mismatch",
                   .incidental = true},
                  {in(among({declared, wheels}))});
  search().forbid({&component_, lacking(&recipe::Release::conda), "is not a conda package"},
                  {in(among({incidental, conda}))});
  if (search().problem().wishes.components.contains(component_.recipe().name) || search().is_planning()) {
    search().forbid({}, {in(only(incidental))});
  }
  if (!is_from_a_file() && pinned_archive(search().problem(), component_.recipe().name) == nullptr) {
    state_archives_are_a_last_resort(search(), *this, archives);
  }
  if (component_.recipe().name == "cuda") {
    // Wheels would bring a Python into a plain toolkit.
    const manifest::Wishes& wishes = search().problem().wishes;
    if (const std::string cost = "wheels"; wishes.frameworks.empty() && wishes.pip.empty() && wishes.direct.empty() &&
                                           !search().lessons().tolerated_costs.contains(cost)) {
      search().forbid({.cost = cost}, {in(only(wheels))});
    }
    return;
  }
  // Its packages depend on those of CUDA that come from the same place.
  const SupplyNode& cuda = supply_node(search(), "cuda");
  search().require({this, only(conda), "from conda needs conda's CUDA"}, cuda, cuda.only(conda));
  search().require({this, among({declared, wheels}), "from NVIDIA's wheels needs their CUDA"}, cuda,
                   cuda.among({declared, wheels}));
}

void SupplyNode::serve(Fact user, recipe::Supply supply) {
  if (supply == recipe::Supply::bundled) return;  // another copy does it no harm
  if (supply != recipe::Supply::external) user.statement = "gets " + name() + " from NVIDIA's wheels";
  search().require(std::move(user), *this,
                   supply == recipe::Supply::declared   ? among({declared, wheels})
                   : supply == recipe::Supply::external ? among({conda, wheels, archives})
                   : component_.recipe().name == "cuda" ? among({wheels})
                                                        : among({wheels, archives}));
}

std::size_t SupplyNode::choose(const CandidateSet& allowed, const Choices& so_far) {
  const std::size_t first = allowed.members().front();
  const bool archives_are_locked = pinned_archive(search().problem(), component_.recipe().name) != nullptr;
  if (first >= conda && allowed.contains(archives) && archives_are_locked) return archives;
  const recipe::Release& release = component_.release(so_far.of(component_.id).value());
  const bool wheels_are_locked =
      !release.wheels.empty() && search().problem().pin(false, release.wheel(release.wheels.front())) != nullptr;
  return first == conda && wheels_are_locked && allowed.contains(wheels) ? wheels : first;
}

void SupplyNode::examine(std::size_t candidate, const Choices& so_far) {
  const auto way = static_cast<Way>(candidate);
  if ((way == bundled || way == declared) && !state_justification(way, so_far)) return;
  if (search().is_planning() || way == bundled) return;
  const std::size_t release = so_far.of(component_.id).value();
  if (way == wheels) state_tools(release, so_far);
  if (way == conda) state_assembler(release, way, so_far);
  if (way == archives) {
    state_archives(release, so_far);
    return;
  }
  if (!stated_.insert(fmt::format("{} {}", candidate, release)).second) return;
  if (way == conda || way == incidental) {
    state_conda(release, way);
  } else {
    state_wheels(release, way);
  }
}

/// These two ways take a framework that brings the component. Returns whether one is chosen.
bool SupplyNode::state_justification(Way way, const Choices& so_far) {
  const Platform platform = search().problem().host.platform;
  const recipe::Release& release = component_.release(so_far.of(component_.id).value());
  const Node* wheel = release.wheels.empty() ? nullptr : search().find(pypi_key(release.wheel(release.wheels.front())));
  const bool has_wheel = wheel != nullptr && so_far.of(wheel->id);
  std::vector<Term> terms{in(only(way))};
  for (const ChosenFramework& framework : chosen_frameworks(search(), so_far)) {
    const CandidateSet bringing = framework.node.where([&](std::size_t i) {
      if (!framework.node.is_known(i)) return way == declared && has_wheel;
      return framework.node.release(i).uses.contains(component_.recipe().name) &&
             framework.node.release(i).supply_on(platform) ==
                 (way == bundled ? recipe::Supply::bundled : recipe::Supply::declared);
    });
    if (bringing.contains(framework.candidate)) return true;
    terms.push_back(framework.node.in(~bringing));
  }
  search().forbid({}, std::move(terms));
  return false;
}

python::Range SupplyNode::wished_range() const {
  const auto& wishes = search().problem().wishes.components;
  const auto wish = wishes.find(component_.recipe().name);
  return wish != wishes.end() ? wish->second.version.range : python::Range{};
}

/// The first package has the component's version, and so must also meet the manifest's exact wish.
void SupplyNode::state_conda(std::size_t release, Way way) {
  const recipe::Release& chosen = component_.release(release);
  // Where CUDA is split up, cuda-cudart 12.6.77 is a part of the toolkit 12.6.3.
  const bool numbered_alike = component_.recipe().name != "cuda" || chosen.conda.size() == 1;
  const python::Range wished = numbered_alike ? wished_range() : python::Range{};
  for (const std::string& name : chosen.conda) {
    CondaNode& package = conda_node(search(), name);
    const bool versioned = name == chosen.conda.front();
    const CandidateSet wanted = package.where([&](std::size_t i) {
      return !versioned ||
             (package.python_version(i).is_in(chosen.series) && wished.contains(package.python_version(i)));
    });
    const std::string typed = versioned && wished.text.starts_with(chosen.series.str() + ".") ? wished.text : "";
    package.be_required({&component_, component_.only(release),
                         std::string(trim("comes from the conda package " + name + " " + typed))},
                        wanted, typed, {in(only(way))});
    if (way == incidental) break;
  }
}

void SupplyNode::state_wheels(std::size_t release, Way way) {
  const recipe::Release& chosen = component_.release(release);
  const python::Range wished = component_.recipe().name != "cuda" ? wished_range() : python::Range{};
  const Term condition = in(only(way));
  if (stated_.insert("python").second) require_python(search(), {this, among({declared, wheels})}, {});
  for (const std::string& name : chosen.wheels) {
    python::Requirement wheel{chosen.wheel(name)};
    if (name == chosen.wheels.front()) {
      wheel.specifiers = python::Range::parse(chosen.series.str()).value().specifiers;
      if (wished.text != chosen.series.str()) {
        wheel.specifiers.clauses.insert(wheel.specifiers.clauses.end(), wished.specifiers.clauses.begin(),
                                        wished.specifiers.clauses.end());
      }
    }
    require_project(search(), {&component_, component_.only(release), "comes from the wheel " + wheel.brief()}, wheel,
                    {condition});
    if (way == declared) break;
  }
  if (!component_.recipe().exclusive) return;

  std::set<std::string> rivals;
  for (const recipe::Release& other : component_.recipe().releases) {
    if (!other.wheels.empty() && other.wheel_name != chosen.wheel_name) {
      rivals.insert(other.wheel(other.wheels.front()));
    }
  }
  for (const std::string& rival : rivals) {
    search().when_present(pypi_key(rival), [this, release, condition, rival] {
      const PypiNode& other = pypi_node(search(), rival);
      search().forbid({&component_, component_.only(release), "has the same files as " + rival, &other},
                      {condition, other.in(other.all())});
    });
  }
}

/// ptxas and the like, for the frameworks that ask.
void SupplyNode::state_tools(std::size_t release, const Choices& so_far) {
  const recipe::Release& chosen = component_.release(release);
  for (const std::string& name : chosen.tools) {
    for (const std::string& framework : search().problem().book().framework_names()) {
      const auto* node = static_cast<const FrameworkNode*>(search().find(recipe_key(framework)));
      if (node == nullptr || !so_far.of(node->id) || !contains(node->release(*so_far.of(node->id)).tools, name) ||
          !stated_.insert(fmt::format("{} {}", framework, chosen.wheel(name))).second) {
        continue;
      }
      const CandidateSet alike =
          component_.where([&](std::size_t i) { return component_.release(i).wheel_name == chosen.wheel_name; });
      require_project(search(),
                      {node, node->where([&](std::size_t i) { return contains(node->release(i).tools, name); }),
                       "needs " + chosen.wheel(name)},
                      {chosen.wheel(name)}, {in(only(wheels)), component_.in(alike)});
    }
  }
}

}  // namespace gpuenv::resolve
