#include "search/verdicts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/resolve/plan.hpp"

namespace gpuenv::resolve {
namespace {

std::string words_for(Cause cause, nvidia::Verdict verdict) {
  switch (cause) {
    case Cause::gpu_too_old:
      return "GPU too old";
    case Cause::gpu_too_new:
      return verdict == nvidia::Verdict::warn ? "no machine code for the GPU" : "GPU too new";
    case Cause::driver_too_old:
      return "driver too old";
    case Cause::platform_unsupported:
      return "not for this system";
    case Cause::cuda_mismatch:
      return "needs another CUDA";
    case Cause::cudnn_mismatch:
      return "needs another cuDNN";
    case Cause::nccl_mismatch:
      return "needs another NCCL";
    case Cause::python_mismatch:
      return "needs another Python";
    case Cause::package_conflict:
      return "conflicts with the manifest";
    case Cause::unknown_release:
      return "no recipe";
    case Cause::cpu_only_build:
      return "CPU build only";
    default:
      return replace_all(to_string(cause), "-", " ");
  }
}

/// Leaves the target only its Python and the release that is judged.
manifest::Target alone(manifest::Target target) {
  const auto is_other = [](const Location& where) { return where.file != where_searched().file; };
  std::erase_if(target.requirements.frameworks, [&](const auto& each) { return is_other(each.version.where); });
  std::erase_if(target.requirements.components, [&](const auto& each) { return is_other(each.second.version.where); });
  std::erase_if(target.requirements.pip, [&](const auto& each) { return is_other(each.where); });
  target.requirements.full_toolkit.reset();
  return target;
}

}  // namespace

Location where_searched() {
  return {"the search"};
}

std::vector<python::Interpreter> interpreters_of(const ResolveRequest& request) {
  // A late patch release stands for its minor version, unless the range names an earlier one.
  constexpr std::uint64_t late_patch = 99;
  const auto& asked = request.requirements.python;
  const python::SpecifierSet range = asked ? asked->range.specifiers : python::SpecifierSet::parse(">=3").value();
  std::vector<python::Version> versions;
  for (const NumericVersion& minor : request.recipes().pythons()) {
    versions.push_back({.release = {minor.part(0), minor.part(1), late_patch}});
  }
  for (const python::Specifier& clause : range.clauses) {
    if (clause.version.release.size() > 1) versions.push_back(clause.version);
  }
  std::ranges::sort(versions, std::greater());

  std::vector<python::Interpreter> interpreters;
  for (const python::Version& version : versions) {
    const python::Interpreter each{version, false, request.host.platform,
                                   request.host.glibc.value_or(manifest::default_glibc())};
    if (range.contains(version) && (interpreters.empty() || interpreters.back().minor() != each.minor())) {
      interpreters.push_back(each);
    }
  }
  if (interpreters.empty()) throw Error(Failure::no_solution, "gpuenv knows no Python " + range.str());
  return interpreters;
}

std::string describe(const std::vector<python::Interpreter>& interpreters) {
  return "Python " + interpreters.back().minor() +
         (interpreters.size() > 1 ? " to " + interpreters.front().minor() : "");
}

ReleaseFit refusal(Cause cause, std::string reason) {
  return {nvidia::Verdict::refuse, cause, std::move(reason)};
}

ReleaseFit recipes_verdict(nvidia::Verdict verdict, Cause cause, Strings details) {
  if (verdict == nvidia::Verdict::works) return {.has_recipe = true};
  return {verdict, cause, words_for(cause, verdict), std::move(details), "", cause != Cause::unknown_release};
}

ReleaseFit recipes_verdict(const Plan& plan, const manifest::Manifest& manifest, const manifest::Target& asking) {
  Strings details = plan.conflict ? plan.conflict->details() : plan.warnings;
  std::erase_if(details, [](const std::string& line) {
    return line.starts_with(where_searched().file) && !contains(line, ", but ") && !contains(line, ", which ");
  });
  // The hardware may rule out only those builds of the manifest's other packages that would go with the release.
  const bool is_clash = plan.conflict && !is_mismatch(plan.cause) && !plan_briefly(manifest, alone(asking)).conflict;
  return recipes_verdict(plan.verdict, is_clash ? Cause::package_conflict : plan.cause, std::move(details));
}

Error no_such_package(const Strings& sources, const std::string& name, const Strings& names) {
  return Error(Failure::no_solution, fmt::format("there is no package '{}' on {}", name, join(sources, " or ")))
      .with_cause(Cause::not_found)
      .with_hint(did_you_mean(name, names));
}

Error no_such_release(const Strings& sources, const std::string& wanted, const std::string& newest) {
  return Error(Failure::no_solution, fmt::format("no release on {} matches {}", join(sources, " or "), wanted))
      .with_cause(Cause::not_found)
      .with_hint("the newest is " + newest);
}

}  // namespace gpuenv::resolve
