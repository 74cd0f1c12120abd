// The digest of one sorted line for each thing that the manifest asks for. A key that is absent or at
// its default adds no line, so new keys leave the fingerprints of existing manifests as they are.
#include "fingerprint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace gpuenv::manifest {
namespace {

std::string canonical(const python::SpecifierSet& specifiers) {
  Strings clauses = split(lower(specifiers.str()), ',');
  std::sort(clauses.begin(), clauses.end());
  return join(clauses, ",");
}

class Lines {
 public:
  void add(const Strings& fields) {
    std::string line;
    for (const std::string& field : fields) line += fmt::format("{}:{} ", field.size(), field);
    lines_.insert(line);
  }

  void add_requirements(const std::string& scope, const Requirements& requirements) {
    for (const FrameworkRequirement& requested : requirements.frameworks) {
      add({scope, "framework", requested.project, canonical(requested.version.range.specifiers)});
    }
    if (requirements.python) add({scope, "python", canonical(requirements.python->range.specifiers)});
    for (const auto& [name, requested] : requirements.components) {
      const std::string range = requested.wanted ? canonical(requested.version.range.specifiers) : "false";
      add(requested.file.empty() ? Strings{scope, name, range} : Strings{scope, name, "file", requested.file});
    }
    if (requirements.full_toolkit) add({scope, "toolkit", "full"});
    for (const DirectRequirement& requested : requirements.direct) {
      const python::Requirement& wanted = requested.requirement;
      add({scope, "direct", wanted.project(), requested.location, requested.ref, requested.subdirectory,
           requested.editable ? "-e" : "", requested.sha256 ? requested.sha256->hex() : "",
           wanted.marker ? wanted.marker->str() : ""});
      for (const std::string& extra : wanted.extras) {
        add({scope, "extra", requested.location, python::normalize_name(extra)});
      }
    }
    for (const PypiRequirement& requested : requirements.pip) {
      const python::Requirement& wanted = requested.requirement;
      const std::string marker = wanted.marker ? wanted.marker->str() : "";
      add({scope, "pip", wanted.project(), canonical(wanted.specifiers), marker, requested.source});
      for (const std::string& extra : wanted.extras) {
        add({scope, "extra", wanted.project(), python::normalize_name(extra), marker});
      }
    }
    for (const CondaRequirement& requested : requirements.conda) add({scope, "conda", requested.spec.str()});
    for (const auto& [name, value] : requirements.env) add({scope, "env", name, value});
  }

  void add_host(const std::string& scope, const nvidia::TargetHost& host) {
    add({scope, "host", to_string(host.platform), host.glibc ? host.glibc->str() : "",
         host.driver ? host.driver->str() : ""});
    if (host.wsl) add({scope, "wsl"});
    if (host.cpu_only) add({scope, "gpu", "none"});
    for (const nvidia::Gpu& gpu : host.gpus) {
      add({scope, "gpu", gpu.name.empty() ? gpu.capability.value().str() : lower(gpu.name)});
    }
  }

  [[nodiscard]] Sha256 digest() const { return Sha256::of(join({lines_.begin(), lines_.end()}, "\n")); }

 private:
  std::set<std::string> lines_;
};

}  // namespace

Sha256 fingerprint_of(const Manifest& manifest, const std::string& recipes, Scheme scheme) {
  Lines lines;
  if (!manifest.name.empty()) lines.add({"name", manifest.name});
  if (!recipes.empty()) lines.add({"recipes", recipes});
  if (manifest.prereleases) lines.add({"prereleases"});
  if (manifest.exclude_newer) lines.add({"exclude-newer", std::to_string(*manifest.exclude_newer)});
  for (const auto& [project, specifiers] : manifest.overrides) lines.add({"override", project, canonical(specifiers)});
  for (const auto& [project, variables] : manifest.build_env) {
    for (const auto& [name, value] : variables) lines.add({"build", project, name, value});
  }
  for (const auto& [project, isolated] : manifest.isolation) {
    if (!isolated || scheme == Scheme::current) lines.add({isolated ? "isolation" : "no isolation", project});
  }
  if (manifest.indexes != Strings{"pypi"}) lines.add({"indexes", join(manifest.indexes, " ")});
  lines.add_requirements("", manifest.requirements);
  // The order of targets decides which one `create` takes.
  for (std::size_t i = 0; i < manifest.targets.size(); ++i) {
    const Target& target = manifest.targets[i];
    const std::string scope = fmt::format("{} {}", i, target.name);
    lines.add_host(scope, target.host);
    lines.add_requirements(scope, target.requirements);
  }
  return lines.digest();
}

}  // namespace gpuenv::manifest
