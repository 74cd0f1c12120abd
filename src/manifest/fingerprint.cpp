#include "fingerprint.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gpuenv::manifest {

std::string canonical(const python::SpecifierSet& specifiers) {
  Strings clauses = split(lower(specifiers.str()), ',');
  std::sort(clauses.begin(), clauses.end());
  return join(clauses, ",");
}

void Fingerprint::add(const Strings& fields) {
  std::string line;
  for (const std::string& field : fields) line += fmt::format("{}:{} ", field.size(), field);
  lines_.insert(line);
}

void Fingerprint::add_requirements(const std::string& scope, const Requirements& requirements) {
  for (const FrameworkRequirement& requested : requirements.frameworks) {
    add({scope, "framework", requested.project, canonical(requested.version.range.specifiers)});
  }
  if (requirements.python) add({scope, "python", canonical(requirements.python->range.specifiers)});
  for (const auto& [name, requested] : requirements.components) {
    const std::string range = requested.enabled ? canonical(requested.version.range.specifiers) : "false";
    add(requested.file.empty() ? Strings{scope, name, range} : Strings{scope, name, "file", requested.file});
  }
  if (requirements.full_toolkit) add({scope, "toolkit", "full"});
  for (const DirectRequirement& requested : requirements.direct) {
    const python::Requirement& requirement = requested.requirement;
    add({scope, "direct", requirement.project(), requested.location, requested.ref, requested.subdirectory,
         requested.editable ? "-e" : "", requested.sha256 ? requested.sha256->hex() : "",
         requirement.marker ? requirement.marker->str() : ""});
    for (const std::string& extra : requirement.extras) {
      add({scope, "extra", requested.location, python::normalize_name(extra)});
    }
  }
  for (const PypiRequirement& requested : requirements.pip) {
    const python::Requirement& requirement = requested.requirement;
    const std::string marker = requirement.marker ? requirement.marker->str() : "";
    add({scope, "pip", requirement.project(), canonical(requirement.specifiers), marker, requested.source});
    for (const std::string& extra : requirement.extras) {
      add({scope, "extra", requirement.project(), python::normalize_name(extra), marker});
    }
  }
  for (const CondaRequirement& requested : requirements.conda) add({scope, "conda", requested.spec.str()});
  for (const auto& [name, value] : requirements.env) add({scope, "env", name, value});
}

void Fingerprint::add_host(const std::string& scope, const nvidia::TargetHost& host) {
  add({scope, "host", to_string(host.platform), host.glibc ? host.glibc->str() : "",
       host.driver ? host.driver->str() : ""});
  if (host.wsl) add({scope, "wsl"});
  if (host.cpu_only) add({scope, "gpu", "none"});
  for (const nvidia::Gpu& gpu : host.gpus) {
    add({scope, "gpu", gpu.name.empty() ? gpu.capability.value().str() : lower(gpu.name)});
  }
}

void Fingerprint::add_environment(const Environment& environment) {
  const std::string own = environment.name == default_environment ? "" : environment.name + "/";
  if (!own.empty()) add({"environment", environment.name});
  add_requirements(own, environment.requirements);
  // The order of the targets counts, since it decides which one `create` takes.
  for (std::size_t i = 0; i < environment.targets.size(); ++i) {
    const Target& target = environment.targets[i];
    const std::string scope = fmt::format("{}{} {}", own, i, target.name);
    add_host(scope, target.host);
    add_requirements(scope, target.requirements);
  }
}

Sha256 Fingerprint::digest() const {
  return Sha256::of(join({lines_.begin(), lines_.end()}, "\n"));
}

}  // namespace gpuenv::manifest
