// A source distribution tells its requirements only once its build backend runs, and the backend needs an environment
// of its own. So one solve can start others.
#pragma once

#include <functional>

#include "core/request.hpp"
#include "gpuenv/base/reporter.hpp"
#include "gpuenv/distribution/metadata_provider.hpp"

namespace gpuenv::resolve {

/// A solved environment, and what the user should know about it.
struct Resolution {
  lock::Target target;
  Strings warnings;
};

/// A build that runs inside the environment, because it compiles against the framework. Its tools become ordinary
/// requirements of the package, so that one solution holds them all.
struct InsideBuild {
  std::vector<python::Requirement> requirements;
  bool needs_nvcc = false;
  bool has_recipe = false;

  /// Returns nothing for a source that is built in isolation.
  static std::optional<InsideBuild> of(const ResolveRequest& request, const python::FileName& sdist,
                                       const distribution::StaticInfo& info);
};

class BuildEnvironments {
 public:
  using Solve = std::function<Resolution(const ResolveRequest&)>;

  /// An isolated build as this machine runs it.
  struct HostBuild {
    lock::Package sdist;       // Its `build.with` is solved for this machine.
    lock::Target environment;  // This has the conda packages that make up its Python.
    Strings requirements;
  };

  BuildEnvironments(distribution::MetadataProvider& metadata, Reporter& reporter, Solve solve)
      : metadata_(metadata), reporter_(reporter), solve_(std::move(solve)) {}

  /// Solves the environment in which this machine can ask the backend of `sdist`. The backend may want more than the
  /// source declares, which can be asked only once that much is installed.
  HostBuild on_this_host(const ResolveRequest& request, lock::Package sdist, Strings declared,
                         const conda::Record& python);
  /// Solves the Python packages that build `sdist` on the request's target.
  std::vector<lock::Package> on_target(const ResolveRequest& request, const lock::Package& sdist,
                                       const Strings& requirements, const conda::Record& python);
  /// Returns the metadata of a source whose setup.py imports the framework. To get it, the stack is solved and
  /// installed without that source.
  std::string metadata_inside(const ResolveRequest& request, lock::Package sdist, const InsideBuild& build);

 private:
  std::vector<lock::Package> solve_isolated(const ResolveRequest& request, const lock::Package& sdist,
                                            const Strings& requirements, const nvidia::TargetHost& host,
                                            const conda::Record& python);
  void begin_building(const std::string& file);

  distribution::MetadataProvider& metadata_;
  Reporter& reporter_;
  Solve solve_;
  Strings being_built_;  // A file that is here twice is in a cycle.
};

}  // namespace gpuenv::resolve
