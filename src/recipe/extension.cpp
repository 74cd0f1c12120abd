#include "gpuenv/recipe/extension.hpp"

#include <algorithm>

#include "gpuenv/recipe/fields.hpp"

namespace gpuenv::recipe {
namespace {

std::vector<python::Requirement> read_requirements(const Value& list) {
  std::vector<python::Requirement> requirements;
  for (const Value& entry : list.items()) {
    requirements.push_back(entry.parsed<python::Requirement>("a Python requirement"));
  }
  return requirements;
}

Extension::Release read_release(const Value& entry) {
  entry.allow_keys({"versions", "capability", "cuda", "requires", "checked"});
  Extension::Release release{.versions = entry["versions"].present() ? read_range(entry["versions"]) : python::Range{},
                             .requirements = read_requirements(entry["requires"])};
  if (entry["capability"].present()) {
    release.capability = entry["capability"].parsed<nvidia::Capability>("a compute capability, such as 8.0");
  }
  if (entry["cuda"].present()) release.cuda = read_range(entry["cuda"]);
  return release;
}

}  // namespace

const Extension::Release* Extension::release_of(const python::Version& version) const {
  const auto found = std::find_if(releases.begin(), releases.end(),
                                  [&](const Release& release) { return release.versions.contains(version); });
  return found == releases.end() ? nullptr : &*found;
}

Extension read_extension(const Value& document) {
  document.allow_keys({"format", "kind", "name", "releases", "build-requires", "env", "job-memory"});
  Extension extension{.project = python::normalize_name(document.required("name").text()),
                      .env = read_variables(document["env"]),
                      .job_memory = document["job-memory"].present() ? document["job-memory"].number() : 0};
  for (const Value& entry : document.required("releases").items()) extension.releases.push_back(read_release(entry));
  for (const python::Requirement& requirement : read_requirements(document["build-requires"])) {
    extension.build_requirements.push_back(requirement.str());
  }
  return extension;
}

}  // namespace gpuenv::recipe
