#pragma once

#include <tuple>

#include "pypi/build_environments.hpp"

namespace gpuenv::resolve {

/// One wheel or source distribution. It is on an `index`, or else it stands for a `direct` package.
struct Distribution {
  std::string index;
  const python::IndexFile* file = nullptr;
  const distribution::DirectPackage* direct = nullptr;
};

/// Works out a distribution's metadata and its entry in the lockfile. That may take a download, a solve and a build,
/// so the answers outlive restarts and are shared between targets. `python` is always the chosen build of Python.
class Distributions {
 public:
  Distributions(distribution::MetadataProvider& metadata, Reporter& reporter, BuildEnvironments::Solve solve)
      : provider_(metadata), reporter_(reporter), builds_(metadata, reporter, std::move(solve)) {}

  /// The result also has the requirements that an extension's recipe or a build inside the environment adds.
  const python::Metadata& metadata(const ResolveRequest& request, const Distribution& distribution,
                                   const conda::Record& python);
  /// Returns nothing for a wheel, and for a source that is built in isolation.
  std::optional<InsideBuild> inside_build(const ResolveRequest& request, const Distribution& distribution);
  /// Returns the lockfile's entry, without its `depends`.
  lock::Package locked(const ResolveRequest& request, const Distribution& distribution, const conda::Record& python);
  /// Returns what the files of a source distribution or a direct package say.
  const distribution::StaticInfo& static_info(const Distribution& distribution);

 private:
  /// The members are the file, and the build of Python where the answer depends on that.
  using Key = std::pair<const python::IndexFile*, std::string>;
  static Key key_of(const Distribution& distribution, const conda::Record& python);

  lock::Package bare_entry(const ResolveRequest& request, const Distribution& distribution);
  const BuildEnvironments::HostBuild& host_build(const ResolveRequest& request, const Distribution& sdist,
                                                 const conda::Record& python);
  std::string metadata_text(const ResolveRequest& request, const Distribution& distribution,
                            const conda::Record& python);

  distribution::MetadataProvider& provider_;
  Reporter& reporter_;
  BuildEnvironments builds_;
  std::map<std::pair<Key, bool>, python::Metadata> metadata_;  // An isolated build's requests have their own entries.
  std::map<Key, BuildEnvironments::HostBuild> host_builds_;
};

}  // namespace gpuenv::resolve
