// Builds inside the environment. Their tools are ordinary requirements, so that one solution holds all.
#include <fmt/core.h>

#include <algorithm>

#include "builds.hpp"
#include "distributions.hpp"

namespace gpuenv::resolve {

std::optional<Distributions::InsideBuild> Distributions::inside_build(const Problem& problem, const std::string& source,
                                                                      const python::IndexFile& file) {
  if (file.parsed.is_wheel() || problem.for_build) return std::nullopt;
  const Workshop::Inspection& found = inspection_of(source, file);
  const recipe::Extension* extension = problem.book().extension(file.parsed.project);
  if (extension != nullptr && extension->release_of(file.parsed.version) == nullptr) extension = nullptr;

  Strings texts = found.build_requirements;
  texts.insert(texts.end(), found.implied_requirements.begin(), found.implied_requirements.end());
  if (extension != nullptr) {
    texts.insert(texts.end(), extension->build_requirements.begin(), extension->build_requirements.end());
  }
  InsideBuild build{.needs_nvcc = (found.has_cuda || extension != nullptr) && !problem.host.cpu_only,
                    .has_recipe = extension != nullptr};
  bool wanted = extension != nullptr || found.imports_framework || (found.has_cuda && problem.wishes.full_toolkit);
  for (const std::string& text : texts) {
    if (auto requirement = python::Requirement::repair(text)) {
      wanted = wanted || problem.book().framework(requirement->project()) != nullptr;
      build.requirements.push_back(std::move(*requirement));
    }
  }
  const auto said = problem.manifest.isolation.find(file.parsed.project);
  if (said != problem.manifest.isolation.end()) wanted = !said->second;
  return wanted ? std::optional(std::move(build)) : std::nullopt;
}

/// Its setup.py imports the framework, so the stack is solved and installed first, without it.
std::string Distributions::metadata_inside(const Problem& problem, const lock::Package& package,
                                           const InsideBuild& build) {
  if (problem.host.platform != services_.build_host.platform) {
    throw Error(Failure::no_solution, fmt::format("{} must run on {} to state its requirements", package.file,
                                                  to_string(problem.host.platform)))
        .with_hint("state its name, version and dependencies under [project] in pyproject.toml, or lock on such a host")
        .with_cause("platform-unsupported");
  }
  begin_building(package.file);
  Problem base = problem;
  base.title = "what builds " + package.file;
  base.wishes.direct.clear();
  const bool takes_all = problem.manifest.isolation.contains(package.name);
  std::erase_if(base.wishes.pip, [&](const manifest::PipWish& wish) {
    const std::string project = wish.requirement.project();
    return project == package.name || (!takes_all && framework_of(problem, project) == nullptr);
  });
  for (const python::Requirement& requirement : build.requirements) {
    base.wishes.pip.push_back({requirement, "", {package.file}});
  }
  if (build.needs_nvcc) base.wishes.full_toolkit = Location{package.file};
  if (!base.wishes.python) base.wishes.python = {{}, {package.file}};
  base.quiet = true;
  lock::Package asked = package;
  asked.build_in = {"python"};
  std::string text = places().metadata_inside(asked, solve(base, *this));
  being_built_.pop_back();
  return text;
}

}  // namespace gpuenv::resolve
