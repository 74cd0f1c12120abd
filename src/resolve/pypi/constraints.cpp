#include "pypi/constraints.hpp"

#include "pypi/package.hpp"

namespace gpuenv::resolve {
namespace {

void add_constraint(PypiContext& pypi, const python::Requirement& bound, const Reason& reason) {
  pypi.provider.when_present({PackageKind::pypi, bound.project()}, [&pypi, &bound, reason = reason]() mutable {
    const PypiPackage& package = pypi_package(pypi, bound.project());
    const CandidateSet allowed = package.matching(bound.specifiers);
    if (!allowed.empty() && allowed.is_subset_of(package.published())) package.do_without_conda();
    reason.object = &package;
    reason.wanted = allowed;
    pypi.provider.forbid(std::move(reason), {package.in(~allowed)});
  });
  bind_conda_build(pypi, bound.project());
}

}  // namespace

void bind_conda_build(PypiContext& pypi, const std::string& name) {
  pypi.provider.retry().constrained.insert(name);
  if (pypi.provider.retry().from_conda.contains(name)) pypi_package(pypi, name);
}

void add_constraints(PypiContext& pypi) {
  for (const manifest::Constraint& each : pypi.request.manifest.constraints) {
    add_constraint(pypi, each.requirement,
                   asked_at(each.where, Because::requested_constraint, {each.requirement.brief()}));
  }
  for (const python::Requirement& bound : pypi.request.trial_bounds) add_constraint(pypi, bound, {});
}

}  // namespace gpuenv::resolve
