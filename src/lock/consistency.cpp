#include "gpuenv/lock/consistency.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/python/interpreter.hpp"

namespace gpuenv::lock {
namespace {

bool depends_on_python(const Package& package) {
  return std::any_of(package.depends.begin(), package.depends.end(),
                     [](const std::string& spec) { return conda::spec_name(spec) == "python"; });
}

bool matches(const conda::MatchSpec& spec, const Package& package) {
  const auto version = conda::Version::parse(package.version);
  // A lockfile records no build numbers, MD5 digests or flags, so a spec that asks for one cannot be checked.
  if (!version || !(spec.field("build_number") + spec.field("md5") + spec.field("flags")).empty()) return true;
  return spec.matches({.name = package.name,
                       .version = *version,
                       .build = package.build_string(),
                       .subdir = package.conda().subdir,
                       .file = package.file,
                       .sha256 = package.sha256});
}

class TargetChecker {
 public:
  TargetChecker(const Target& target, const manifest::Manifest* manifest, const recipe::RecipeIndex& recipes,
                std::string prefix, Inconsistencies& inconsistencies)
      : target_(target),
        manifest_(manifest),
        recipes_(recipes),
        prefix_(std::move(prefix)),
        inconsistencies_(inconsistencies) {
    for (const Package& package : target.packages) {
      if (package.is_conda()) conda_[package.name] = &package;
      if (package.is_conda() && depends_on_python(package)) from_conda_[recipes.pypi_name_of(package.name)] = &package;
    }
  }

  void check_packages() {
    if (conda_.contains("python") && !conda_.contains("pip") && !is_from_index("pip")) {
      lacks("Python comes with pip");
    }
    for (const Package& package : target_.packages) {
      package.is_conda() ? check_conda(package) : check_python(package, target_.packages);
    }
    for (const Part& part : target_.stack) {
      for (const std::string& text : part.constraints) {
        const auto constraint = python::Requirement::parse(text);
        if (!constraint || contains(part.packages, constraint->project())) continue;
        compare(fmt::format("{} {} allows only {}", part.name, part.version, text), constraint->specifiers,
                provider_of(constraint->project(), target_.packages));
      }
    }
  }

  void check_requests(const manifest::Requirements& requirements) {
    const std::string asks = "the manifest asks for ";
    if (requirements.python && !conda_.contains("python")) lacks(asks + "Python");
    for (const manifest::FrameworkRequirement& requested : requirements.frameworks) {
      const auto is_from_conda = [&](const std::string& project) { return from_conda_.contains(project); };
      if (target_.part(requested.recipe) == nullptr &&
          std::ranges::none_of(recipes_.recipe(requested.recipe).projects, is_from_conda)) {
        lacks(asks + requested.recipe);
      }
    }
    for (const manifest::CondaRequirement& requested : requirements.conda) {
      if (requested.spec.conditions().empty()) check_spec(asks + requested.spec.str(), requested.spec, true);
    }
    for (const manifest::PypiRequirement& requested : requirements.pip) {
      if (applies(requested.requirement)) {
        require(asks + requested.requirement.brief(), requested.requirement, target_.packages);
      }
    }
    for (const manifest::Constraint& constraint : manifest_->constraints) {
      compare("the manifest allows only " + constraint.requirement.brief(), constraint.requirement.specifiers,
              provider_of(constraint.requirement.project(), target_.packages));
    }
    for (const manifest::DirectRequirement& requested : requirements.direct) {
      const auto is_it = [&](const Package& package) { return package.location() == location_of(requested); };
      if (applies(requested.requirement) && std::none_of(target_.packages.begin(), target_.packages.end(), is_it)) {
        lacks(asks + location_of(requested));
      }
    }
  }

 private:
  void lacks(const std::string& need) { inconsistencies_.missing.push_back(prefix_ + need + ", which is not locked"); }

  void violates(const std::string& need, const Package& package) {
    inconsistencies_.violated.push_back(
        fmt::format("{}{}, but {} {} is locked", prefix_, need, package.name, package.version));
  }

  [[nodiscard]] bool applies(const python::Requirement& requirement) const {
    if (!requirement.marker || !conda_.contains("python")) return true;
    const python::Interpreter interpreter{
        .version = python::Version::parse(conda_.at("python")->version).value_or(python::Version()),
        .platform = target_.host.platform};
    return requirement.marker->evaluate(interpreter.markers());
  }

  /// Finds the package that installs a Python package, which may be a conda package. Returns null if there is none.
  [[nodiscard]] const Package* provider_of(const std::string& project, const std::vector<Package>& among) const {
    const Package* package = find_package(among, Ecosystem::pypi, project);
    if (package != nullptr) return package;
    return from_conda_.contains(project) ? from_conda_.at(project) : nullptr;
  }

  void compare(const std::string& need, const python::SpecifierSet& specifiers, const Package* package) {
    const auto version = package != nullptr ? python::Version::parse(package->version) : std::nullopt;
    if (version && !specifiers.contains(*version)) violates(need, *package);
  }

  void require(const std::string& need, const python::Requirement& requirement, const std::vector<Package>& among) {
    const Package* package = provider_of(requirement.project(), among);
    if (package == nullptr) lacks(need);
    compare(need, requirement.specifiers, package);
  }

  void check_python(const Package& package, const std::vector<Package>& among) {
    if (package.is_python() && !conda_.contains("python")) {
      lacks(package.name + " " + package.version + " needs Python");
    }
    for (const std::string& text : package.depends) {
      auto requirement = python::Requirement::repair(text);
      if (!requirement) continue;
      if (manifest_ == nullptr) {
        requirement->specifiers = {};
      } else if (manifest_->overrides.contains(requirement->project())) {
        requirement->specifiers = manifest_->overrides.at(requirement->project());
      }
      require(fmt::format("{} {} needs {}", package.name, package.version, requirement->brief()), *requirement, among);
    }
    for (const Package& tool : package.build.with) check_python(tool, package.build.with);
  }

  /// Tells whether a Python package from an index is locked in place of a conda package.
  [[nodiscard]] bool is_from_index(const std::string& name) const {
    return find_package(target_.packages, Ecosystem::pypi, recipes_.pypi_name_of(name)) != nullptr;
  }

  void check_spec(const std::string& need, const conda::MatchSpec& spec, bool is_required) {
    const auto found = conda_.find(spec.name());
    if (found == conda_.end() && is_required && !is_from_index(spec.name())) lacks(need);
    if (found != conda_.end() && !matches(spec, *found->second)) violates(need, *found->second);
  }

  void check_conda(const Package& package) {
    for (const bool is_required : {true, false}) {
      for (const std::string& text : is_required ? package.depends : package.conda().constrains) {
        const auto spec = text.starts_with("__") ? std::nullopt : conda::MatchSpec::parse(text);
        if (!spec || (package.name == "python" && spec->name() == "pip")) continue;
        check_spec(
            fmt::format("{} {} {} {}", package.name, package.version, is_required ? "needs" : "allows only", text),
            *spec, is_required);
      }
    }
  }

  const Target& target_;
  const manifest::Manifest* manifest_;
  const recipe::RecipeIndex& recipes_;
  std::string prefix_;
  Inconsistencies& inconsistencies_;
  std::map<std::string, const Package*> conda_;
  std::map<std::string, const Package*> from_conda_;  // The keys are the PyPI names of what these install.
};

}  // namespace

Strings Inconsistencies::all() const {
  Strings lines = missing;
  lines.insert(lines.end(), violated.begin(), violated.end());
  return lines;
}

Inconsistencies find_inconsistencies(const Lockfile& lock, const manifest::Manifest* manifest,
                                     const recipe::RecipeIndex& recipes) {
  Inconsistencies inconsistencies;
  std::map<std::string, manifest::Requirements> requests;
  if (manifest != nullptr) {
    for (manifest::Target& target : manifest::all_targets(*manifest, {})) {
      const std::string& name = manifest->targets.empty() ? lock.targets.front().name : target.name;
      requests[Target{.name = name, .environment = target.environment}.label()] = std::move(target.requirements);
    }
  }
  for (const Target& target : lock.targets) {
    TargetChecker checker(target, manifest, recipes, lock.targets.size() > 1 ? "target '" + target.label() + "': " : "",
                          inconsistencies);
    if (const auto request = requests.extract(target.label())) checker.check_requests(request.mapped());
    checker.check_packages();
  }
  for (const auto& request : requests) {
    inconsistencies.missing.push_back("the target '" + request.first + "' is not locked");
  }
  return inconsistencies;
}

}  // namespace gpuenv::lock
