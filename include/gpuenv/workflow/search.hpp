// Implements the command `search`.
#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/resolve/search.hpp"
#include "gpuenv/workflow/host.hpp"

namespace gpuenv::workflow {

struct SearchOptions {
  std::string package;           // This is a name, which a version or a range may follow.
  bool conda = false;            // The package is conda's, whatever the project says.
  std::optional<fs::path> file;  // This is the manifest, if there is a project.
  std::string environment = manifest::default_environment;
  std::string target;
  MachineFlags machine;
  std::optional<python::Range> python;  // This takes the place of the project's Python.
  std::optional<std::size_t> limit;
};

struct Search {
  resolve::SearchQuery query;
  std::vector<resolve::SearchTarget> targets;  // A target that is none of the manifest's has no name.
  resolve::SearchResult result;
};

/// Chooses the targets as `plan_manifest` does, except that the machine of a lockfile goes before this host. Each
/// target has the Python of a fresh lockfile, or else the manifest's.
Search search(const SearchOptions& options, const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
