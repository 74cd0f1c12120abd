#pragma once

#include "pypi/distributions.hpp"

namespace gpuenv::resolve {

/// The packages that the manifest gives by a directory, a file, a URL or a git repository. Each becomes the only
/// distribution of its name. They outlive restarts and are shared between targets.
class DirectPackages {
 public:
  DirectPackages(distribution::MetadataProvider& metadata, Distributions& distributions)
      : metadata_(metadata), distributions_(distributions) {}

  /// Fetches the package at first use. Learning its name and version may take a build.
  const Distribution& get(const ResolveRequest& request, const manifest::DirectRequirement& requested,
                          const conda::Record& python);

 private:
  struct Entry {
    distribution::DirectPackage fetched;
    python::IndexFile file;
    Distribution distribution;
  };

  void identify(Entry& entry, const ResolveRequest& request, const manifest::DirectRequirement& requested,
                const conda::Record& python);

  distribution::MetadataProvider& metadata_;
  Distributions& distributions_;
  std::map<std::tuple<std::string, std::string, std::string, bool>, Entry> entries_;
};

}  // namespace gpuenv::resolve
