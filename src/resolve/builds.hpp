// Which of a framework's builds a published wheel belongs to. A version does not say: PyPI's torch 2.7.1
// is the build for CUDA 12.6 on linux-64 and a CPU build on Windows, and every build of Paddle 3 has the
// same version, each on an index of its own.
#pragma once

#include "problem.hpp"

namespace gpuenv::resolve {

/// A project's release, as found on an index.
struct Published {
  const std::string& project;
  const python::Version& version;
  const std::string& index;
};

/// Whether `project` is the framework or one of its companions in this build.
bool has_project(const recipe::Release& build, const std::string& project);
/// The framework that has `project` in a build that the target could take. Null when there is none.
const recipe::Recipe* framework_of(const Problem& problem, const std::string& project);

/// Whether the build is for the target's platform, and has GPU code if the target wants that.
bool suits(const recipe::Release& build, const gpu::HostFacts& host);
/// The versions that `project` has in this build, whatever their labels.
python::SpecifierSet versions_in(const recipe::Release& build, const std::string& project);
/// Whether a version of `project` in this build could meet `wanted`.
bool may_meet(const recipe::Recipe& recipe, const recipe::Release& build, const std::string& project,
              const python::SpecifierSet& wanted);
/// Where this build has `project`. The manifest's own choice of a source goes first.
std::string index_in(const Problem& problem, const recipe::Release& build, const std::string& project);
bool holds(const Problem& problem, const recipe::Recipe& recipe, const recipe::Release& build, const Published& wheel);

}  // namespace gpuenv::resolve
