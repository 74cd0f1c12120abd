// What an environment asks for on a target is read from several sections in turn: the top level, the environment's
// groups, the target, and the environment itself. Lists of packages add up, and of any other key the last value counts.
#include "environments_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "normalize.hpp"
#include "requirements_reader.hpp"
#include "warnings.hpp"

namespace gpuenv::manifest {
namespace {

constexpr std::size_t max_targets = 100;
constexpr std::size_t max_environments = 100;
constexpr std::size_t max_groups = 1000;
/// The default environment has this group, unless the manifest says which environments do.
constexpr const char* development_group = "dev";

nvidia::TargetHost read_host(const Value& entry, const recipe::RecipeIndex& recipes, Strings& warnings) {
  nvidia::TargetHost host;
  if (entry["platform"].present()) host.platform = recipe::read_platform(entry["platform"]);
  if (entry["driver"].present()) {
    host.driver = entry["driver"].parsed<NumericVersion>("a driver version, such as 470.57.02 or 550");
  }
  if (entry["glibc"].present()) host.glibc = entry["glibc"].parsed<NumericVersion>("a glibc version, such as 2.28");
  host.wsl = entry["wsl"].present() && entry["wsl"].flag();
  if (host.wsl && !is_linux(host.platform)) throw entry["wsl"].error("WSL 2 is Linux: its platform is linux-64");
  if (!host.glibc && is_linux(host.platform)) host.glibc = default_glibc();
  for (const Value& name : entry["gpus"].items()) {
    if (trim(name.text()).empty()) throw name.is_not("a GPU's name or compute capability");
    if (lower(name.text()) == "none") {
      if (entry["gpus"].items().size() > 1) throw name.error("'none' cannot stand beside a GPU");
      host.cpu_only = true;
      continue;
    }
    host.gpus.push_back(recipes.identify_gpu(name.text()));
    if (!host.gpus.back().capability && recipes.other_maker(name.text()).empty()) {
      warnings.push_back(
          fmt::format("{}: the GPU '{}' is not known, so nothing is checked against it; give its compute "
                      "capability, such as \"8.6\"",
                      name.location().str(), name.text()));
    }
  }
  return host;
}

std::span<const Value> at_most(std::size_t most, const Value& map, const char* noun) {
  if (map.members().size() > most) throw map.error("there are more than " + counted(most, noun));
  return map.members();
}

class EnvironmentsReader {
 public:
  EnvironmentsReader(const Value& document, const Strings& sources, const recipe::RecipeIndex& recipes,
                     Strings& warnings)
      : document_(document), sources_(sources), recipes_(recipes), warnings_(warnings) {}

  std::vector<Environment> read() {
    for (const Value& written : at_most(max_targets, document_["targets"], "target")) {
      Value section = section_of(written, with_stack_keys({"platform", "driver", "glibc", "gpus", "wsl"}));
      nvidia::TargetHost host = read_host(section, recipes_, warnings_);
      machines_.push_back({key_as_name(written), std::move(host), std::move(section)});
    }
    warn_about_variables(document_["env"], VariablesFor::activation, warnings_);
    for (const Value& written : at_most(max_groups, document_["groups"], "group")) read_group(written);
    for (const auto& [name, group] : groups_) {
      Strings included;
      include(group["groups"], {name}, included);
    }

    const Value& environments = document_["environments"];
    const bool is_spelled_out = !environments[default_environment].key().empty();
    std::vector<Environment> others;
    for (const Value& written : at_most(max_environments, environments, "environment")) {
      if (written.key() != default_environment) others.push_back(read_environment(key_as_name(written), written));
    }
    const auto has_dev = [](const Environment& each) { return contains(each.groups, development_group); };
    const bool gets_dev =
        !is_spelled_out && groups_.contains(development_group) && std::ranges::none_of(others, has_dev);
    std::vector<Environment> all{
        read_environment(default_environment,
                         gets_dev ? Value::map().set("groups", development_group) : environments[default_environment])};
    std::ranges::move(others, std::back_inserter(all));
    return all;
  }

 private:
  struct Machine {
    std::string name;
    nvidia::TargetHost host;
    Value section;
  };

  [[nodiscard]] Strings with_stack_keys(Strings keys) const {
    std::ranges::copy(stack_keys(recipes_), std::back_inserter(keys));
    return keys;
  }

  /// Checks the keys of a section, which may have `pip`, `conda` and `env` beside `keys`.
  Value section_of(const Value& written, Strings keys) {
    keys.insert(keys.end(), {"pip", "conda", "env"});
    Value section = with_normalized_keys(written, keys);
    warn_about_variables(section["env"], VariablesFor::activation, warnings_);
    return section;
  }

  void read_group(const Value& written) {
    if (written.present() && !written.is_map()) {
      throw written.error("a group has the keys 'pip' and 'conda'")
          .with_hint(fmt::format("write it as '{}: {{pip: [pytest]}}'", written.key()));
    }
    const auto [group, added] =
        groups_.emplace(python::normalize_name(key_as_name(written)), section_of(written, {"groups"}));
    if (!added) throw written.error("the group '" + written.key() + "' is given twice");
    // A mistake is reported even if no environment has the group.
    Requirements unused;
    read_additions(group->second, sources_, unused);
  }

  /// Adds the groups that `list` names to `included`, each after those that it includes. `chain` leads to `list`.
  void include(const Value& list, const Strings& chain, Strings& included) const {
    for (const Value& item : list.items()) {
      const std::string name = python::normalize_name(item.text());
      if (!groups_.contains(name)) {
        Strings names;
        for (const auto& group : groups_) names.push_back(group.first);
        throw item.error("there is no group '" + item.text() + "'")
            .with_hint(names.empty() ? "declare it under 'groups:'" : nearest_or_all(name, names, "groups"));
      }
      if (contains(chain, name)) throw item.error("the group '" + name + "' includes itself");
      if (contains(included, name)) continue;
      Strings longer = chain;
      longer.push_back(name);
      include(groups_.at(name)["groups"], longer, included);
      included.push_back(name);
    }
  }

  [[nodiscard]] std::vector<const Machine*> machines_of(const Value& list) const {
    Strings names;
    std::vector<const Machine*> chosen;
    for (const Machine& machine : machines_) {
      names.push_back(machine.name);
      if (list.items().empty() || contains(list.texts(), machine.name)) chosen.push_back(&machine);
    }
    for (const Value& item : list.items()) {
      if (contains(names, item.text())) continue;
      throw item.error("there is no target '" + item.text() + "'")
          .with_hint(names.empty() ? "declare it under 'targets:'" : nearest_or_all(item.text(), names, "targets"));
    }
    return chosen;
  }

  Requirements requirements_of(const Strings& groups, const Value& target, const Value& own) {
    std::vector<const Value*> sections{&document_};
    for (const std::string& group : groups) sections.push_back(&groups_.at(group));
    sections.insert(sections.end(), {&target, &own});
    Value stack = Value::map();
    for (const std::string& key : stack_keys(recipes_)) {
      const auto last =
          std::find_if(sections.rbegin(), sections.rend(), [&](const Value* each) { return (*each)[key].present(); });
      if (last != sections.rend()) stack.set(key, (**last)[key]);
    }
    Requirements requirements;
    read_stack(stack, recipes_, requirements);
    for (std::size_t i = 0; i < sections.size(); ++i) {
      const std::size_t pip = requirements.pip.size();
      const std::size_t conda = requirements.conda.size();
      read_additions(*sections[i], sources_, requirements);
      if (i == 0 || i > groups.size()) continue;
      for (PypiRequirement& added : std::span(requirements.pip).subspan(pip)) added.is_in_group = true;
      for (CondaRequirement& added : std::span(requirements.conda).subspan(conda)) added.is_in_group = true;
    }
    warn_about_names(requirements, warnings_);
    return requirements;
  }

  Environment read_environment(const std::string& name, const Value& written) {
    if (written.present() && !written.is_map()) {
      throw written.error("an environment has keys, such as 'groups'")
          .with_hint(fmt::format("write it as '{}: {{groups: [dev]}}'", name));
    }
    const Value own = section_of(written, with_stack_keys({"groups", "targets"}));
    Environment environment{.name = name,
                            .has_own_packages = !own["pip"].items().empty() || !own["conda"].items().empty()};
    include(own["groups"], {}, environment.groups);
    environment.requirements = requirements_of(environment.groups, {}, own);
    for (const Machine* machine : machines_of(own["targets"])) {
      environment.targets.push_back(
          {machine->name, machine->host, requirements_of(environment.groups, machine->section, own), name});
    }
    return environment;
  }

  const Value& document_;
  const Strings& sources_;
  const recipe::RecipeIndex& recipes_;
  Strings& warnings_;
  std::vector<Machine> machines_;
  std::map<std::string, Value> groups_;  // The keys are normalised names.
};

}  // namespace

std::vector<Environment> read_environments(const Value& document, const Strings& sources,
                                           const recipe::RecipeIndex& recipes, Strings& warnings) {
  // The top level is checked by itself, since every environment may replace a key in which it has a mistake.
  Requirements unused;
  read_stack(document, recipes, unused);
  return EnvironmentsReader(document, sources, recipes, warnings).read();
}

}  // namespace gpuenv::manifest
