#include "outdated/solver_holds.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "pypi/package.hpp"
#include "report/conflict.hpp"
#include "report/sentences.hpp"
#include "report/versions.hpp"
#include "stack/component.hpp"

namespace gpuenv::resolve {
namespace {

using Reasons = std::vector<const Reason*>;

bool is_python(const SolverPackage* package) {
  return package != nullptr && (package->name() == "python" || package->name() == "python_abi");
}

bool is_about_python(const Reason* reason) {
  return is_python(reason->object);
}

/// Picks the reasons that bear on some candidates of a package.
class Relevant {
 public:
  Relevant(const PypiContext& pypi, const SolverPackage& package, const CandidateSet& candidates) {
    for (const std::size_t i : candidates.members()) {
      std::ranges::copy(pypi.provider.reasons_against(package, package.only(i)), std::back_inserter(unused_));
    }
    // A trial solve on an older Python asks for that, although the manifest does not.
    std::erase_if(unused_, [](const Reason* reason) { return reason->kind == Because::requested_python; });
    visit(package, candidates);
  }

  Reasons reasons;

 private:
  static bool bears_on(const Reason& reason, const SolverPackage& package, const CandidateSet& candidates) {
    if (reason.subject == &package) return reason.versions.intersects(candidates);
    if (reason.object != &package) return false;
    return !reason.wanted || std::ranges::any_of((candidates & ~*reason.wanted).members(),
                                                 [&](std::size_t i) { return package.is_known(i); });
  }

  void visit(const SolverPackage& package, const CandidateSet& candidates) {
    Reasons own;
    for (const Reason* reason : unused_) {
      if (bears_on(*reason, package, candidates) && std::ranges::count(own, reason) == 0) own.push_back(reason);
    }
    std::erase_if(unused_, [&](const Reason* reason) { return std::ranges::count(own, reason) > 0; });
    for (const Reason* reason : own) {
      const bool only_links = reason->kind == Because::implied || reason->kind == Because::also_python_package;
      if (reason->kind != Because::also_python_package) reasons.push_back(reason);
      if (reason->subject != &package) {
        if (only_links && reason->subject != nullptr) visit(*reason->subject, ~reason->versions);
      } else if (reason->wanted && !is_about_python(reason)) {
        visit(*reason->object, *reason->wanted);
      }
    }
  }

  Reasons unused_;
};

/// Returns the kind of hold that a reason stands for, and its name.
Hold hold_of(const Reason& reason, const SolverPackage& package, const std::string& python) {
  const auto name_of = [](const SolverPackage& other) { return std::string(cut(other.name(), "[").first); };
  if (reason.kind == Because::not_on_index) return {Hold::Kind::source, reason.arguments.at(0)};
  if (reason.cause == Cause::gpu_too_old || reason.cause == Cause::gpu_too_new) return {Hold::Kind::machine, "the GPU"};
  if (reason.cause == Cause::driver_too_old) return {Hold::Kind::machine, "the driver"};
  if (reason.cause == Cause::platform_unsupported) return {Hold::Kind::machine, "the platform or glibc"};
  if (reason.subject == nullptr) {
    return {reason.kind == Because::requested_constraint ? Hold::Kind::constraint : Hold::Kind::manifest,
            reason.where.str()};
  }
  if (is_about_python(&reason) && !is_python(&package)) return {Hold::Kind::python, python};
  const bool is_package = dynamic_cast<const RecipePackage*>(reason.subject) == nullptr;
  if (!is_package || reason.kind == Because::constrains || reason.kind == Because::excludes ||
      reason.kind == Because::does_not_fit) {
    return {Hold::Kind::recipe, "the recipe of " + name_of(*reason.subject)};
  }
  const bool is_own = name_of(*reason.subject) == package.name() && reason.object != nullptr;
  return {Hold::Kind::package, name_of(is_own ? *reason.object : *reason.subject)};
}

/// A chain of reasons is named after the link that is the least easy to change.
int weight_of(const Hold& hold) {
  using Kind = Hold::Kind;
  static const std::vector order{Kind::package,  Kind::recipe,  Kind::python, Kind::constraint,
                                 Kind::manifest, Kind::machine, Kind::source};
  return static_cast<int>(std::ranges::find(order, hold.kind) - order.begin());
}

std::string chosen_python(PypiContext& pypi, const Choices& solution) {
  const SolverPackage* python = pypi.provider.find({PackageKind::conda, "python"});
  if (python == nullptr || !solution.of(python->id)) return "Python";
  return "Python " + pypi.pythons().chosen(solution).interpreter.minor();
}

/// A chain may end at a package that was simply chosen earlier. This says what that choice was.
std::string last_link(PypiContext& pypi, const Choices& solution, const SolverPackage& package,
                      const Reasons& reasons) {
  const Reason& last = *reasons.back();
  if (last.object == nullptr || last.object == &package || last.unmet) return "";
  if (is_about_python(&last)) {
    const auto& asked = pypi.request.requirements.python;
    return asked && !asked->where.file.empty() ? asked->where.str() + " asks for Python " + asked->range.text
                                               : "the update has " + chosen_python(pypi, solution);
  }
  const auto chosen = solution.of(last.object->id);
  if (!chosen || !last.wanted || last.subject == nullptr || last.wanted->contains(*chosen)) return "";
  return "the update has " + describe(*last.object, last.object->only(*chosen));
}

/// Returns nothing if the solver did not rule the candidates out.
std::optional<Hold> rejection(PypiContext& pypi, const Choices& solution, const SolverPackage& package,
                              const CandidateSet& candidates) {
  Reasons reasons = Relevant(pypi, package, candidates).reasons;
  std::optional<Hold> hold;
  for (const Reason* reason : reasons) {
    if (statement_of(pypi.request, *reason).empty()) continue;
    Hold its = hold_of(*reason, package, chosen_python(pypi, solution));
    if (!hold || weight_of(its) > weight_of(*hold)) hold = std::move(its);
  }
  if (!hold) return std::nullopt;
  const std::string last = last_link(pypi, solution, package, reasons);
  // The sentences are those of the conflict which asking for the candidates would give.
  const Reason asked{.object = &package, .wanted = candidates};
  reasons.insert(reasons.begin(), &asked);
  hold->details = explain_conflict(pypi.request, reasons).details();
  if (!last.empty() && hold->details.size() == 1) {
    hold->details.front() += ", and " + last;
  } else if (!last.empty()) {
    hold->details.push_back(last);
  }
  if (std::ranges::any_of(reasons, [](const Reason* reason) { return reason->soft_constraint.has_value(); })) {
    hold->details.emplace_back("gpuenv avoids that unless the manifest asks for it");
  }
  return hold;
}

Hold preference(const std::string& sentence) {
  return {Hold::Kind::preference, "gpuenv's preferences", "", {sentence}};
}

Hold without_recipe(const recipe::Recipe& recipe, const std::string& release) {
  return {Hold::Kind::recipe,
          "the recipe of " + recipe.title,
          "",
          {fmt::format("gpuenv has no recipe for {} {}", recipe.title, release)}};
}

/// Python is decided before its packages, so they hold it back through preferences and not through conflicts.
Hold python_preference(PypiContext& pypi, const Choices& solution, const std::string& release) {
  const Python& chosen = pypi.pythons().chosen(solution);
  python::Interpreter newer = chosen.interpreter;
  newer.version = python::Version::parse(release).value_or(newer.version);
  const python::TagOrder its_tags(newer);
  for (const auto& [name, tags] : pypi.provider.retry().wheel_tags) {
    if (pypi.pythons().tags(chosen).rank(tags) && !its_tags.rank(tags)) {
      return {Hold::Kind::package,
              name,
              "",
              {fmt::format("the release of {} that gpuenv prefers has no wheel for Python {}", name, newer.minor())}};
    }
  }
  for (const PythonPreference* each : python_preferences(pypi.stack, solution)) {
    if (!each->python.contains(newer.version)) {
      return preference(fmt::format("{} works only on Python {}", each->feature, each->python.text));
    }
  }
  return preference(fmt::format("gpuenv prefers Python {}, which suits the other packages better than {}",
                                chosen.interpreter.minor(), newer.minor()));
}

/// A component's version is decided before its conda package, so what stands against that version comes first.
std::optional<Hold> component_hold(PypiContext& pypi, const Choices& solution, const std::string& name,
                                   const std::string& release) {
  const auto version = python::Version::parse(release);
  for (const Chosen<ComponentPackage>& chosen : pypi.provider.chosen<ComponentPackage>(solution)) {
    const ComponentPackage& component = chosen.package;
    const recipe::Release& its = component.release(chosen.candidate);
    if (!version || its.conda.empty() || its.conda.front() != name || version->is_in(its.series)) continue;
    const CandidateSet newer =
        component.where([&](std::size_t i) { return version->is_in(component.release(i).series); });
    if (newer.empty()) return without_recipe(component.recipe(), release);
    const auto is_ruled_out = [&](std::size_t i) {
      return rejection(pypi, solution, component, component.only(i)).has_value();
    };
    if (std::ranges::all_of(newer.members(), is_ruled_out)) return rejection(pypi, solution, component, newer);
    return preference(fmt::format("gpuenv prefers {} {} for this stack", component.name(), its.series.str()));
  }
  return std::nullopt;
}

/// A version has builds for many Pythons, and what stands against those for the chosen one is the answer.
Hold conda_hold(PypiContext& pypi, const Choices& solution, const std::string& name, const std::string& release) {
  if (auto hold = component_hold(pypi, solution, name, release)) return std::move(*hold);
  const CondaPackage& package = conda_package(pypi.conda, name);
  const conda::Version version = conda::Version::parse(release).value();
  const CandidateSet builds = package.where([&](std::size_t i) { return package.build(i).version == version; });
  std::optional<Hold> by_python;
  for (const std::size_t i : builds.members()) {
    std::optional<Hold> hold = rejection(pypi, solution, package, package.only(i));
    if (hold && hold->kind != Hold::Kind::python) return std::move(*hold);
    if (hold) by_python = std::move(hold);
  }
  if (by_python && builds.count() > 1) {
    by_python->details = {fmt::format("{} {} has no build for {}", name, release, by_python->by)};
  }
  if (by_python) return std::move(*by_python);
  if (name == "python") return python_preference(pypi, solution, release);
  const conda::Record& chosen = package.build(solution.of(package.id).value());
  if (std::ranges::all_of(builds.members(),
                          [&](std::size_t i) { return conda::ranks_before(chosen, package.build(i)); })) {
    return preference(fmt::format("{} ranks the builds of {} {} lower", package.channel(), name, release));
  }
  return preference(fmt::format("{} {} goes with what was chosen before it", name, chosen.version.str()));
}

/// The builds of a framework are decided before its packages, so what stands against them comes first.
std::optional<Hold> framework_hold(PypiContext& pypi, const Choices& solution, const std::string& name,
                                   const python::SpecifierSet& exactly, const std::string& release) {
  const recipe::Recipe* recipe = framework_of(pypi.request, name);
  if (recipe == nullptr) return std::nullopt;
  const FrameworkPackage& framework = framework_package(pypi.stack, recipe->name);
  const auto chosen = solution.of(framework.id);
  if (!chosen || !framework.is_known(*chosen)) return std::nullopt;
  const CandidateSet builds = framework.meeting(name, exactly) &
                              framework.where([&](std::size_t i) { return has_package(framework.release(i), name); });
  if (builds.empty() && contains(recipe->projects, name)) return without_recipe(*recipe, release);
  if (!builds.contains(*chosen)) return rejection(pypi, solution, framework, builds);

  const PypiPackage& package = pypi_package(pypi, name);
  const auto is_in_build = [&](std::size_t i) { return package.builds_of(i, framework).contains(*chosen); };
  if (std::ranges::any_of(package.matching(exactly).members(), is_in_build)) return std::nullopt;
  const std::string index = index_in(pypi.request, framework.release(*chosen), name);
  return Hold{Hold::Kind::source, index, "", {fmt::format("{} {} is not on {}", name, release, index)}};
}

Hold pypi_hold(PypiContext& pypi, const Choices& solution, const std::string& name, const std::string& release) {
  PypiPackage& package = pypi_package(pypi, name);
  const python::SpecifierSet exactly = python::SpecifierSet::parse("==" + release).value();
  const CandidateSet candidates = package.matching(exactly) & package.published() &
                                  package.where([&](std::size_t i) { return package.is_known(i); });
  if (auto hold = framework_hold(pypi, solution, name, exactly, release)) return std::move(*hold);
  if (auto hold = rejection(pypi, solution, package, candidates)) return std::move(*hold);

  const PypiRelease& chosen = package.release(solution.of(package.id).value());
  if (chosen.is_prebuilt) return preference(fmt::format("gpuenv prefers the wheels on {}", chosen.index));
  if (const auto series = series_of_wheel(pypi.stack, solution, name)) {
    return preference(fmt::format("gpuenv prefers {} {}, which was released with the stack", name, series->str()));
  }
  const auto has_wheel = [&](std::size_t i) {
    const python::IndexFile* file = package.distribution(i, solution).file;
    return file != nullptr && file->parsed.is_wheel();
  };
  const std::string python = chosen_python(pypi, solution);
  if (!candidates.empty() && std::ranges::none_of(candidates.members(), has_wheel)) {
    return {Hold::Kind::python,
            python,
            "",
            {fmt::format("{} {} has no wheel for {} on this target", name, release, python)}};
  }
  return preference(fmt::format("{} {} goes with what was chosen before it", name, chosen.version.str()));
}

}  // namespace

Hold solver_hold(PypiContext& pypi, const Choices& solution, const lock::Package& package, const std::string& release) {
  Hold hold = package.is_conda() ? conda_hold(pypi, solution, package.name, release)
                                 : pypi_hold(pypi, solution, package.name, release);
  hold.release = release;
  return hold;
}

}  // namespace gpuenv::resolve
