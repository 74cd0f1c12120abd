#pragma once

#include <functional>
#include <optional>

#include "gpuenv/distribution/metadata_provider.hpp"
#include "gpuenv/manifest/manifest.hpp"
#include "gpuenv/resolve/dates.hpp"

namespace gpuenv::fix {

using resolve::Day;

/// What remedies are worked out from, besides the failure itself.
struct Evidence {
  const manifest::Manifest& manifest;
  const lock::Target& target;  // This has only its `host` if the failure came before there was a solution.
  distribution::MetadataProvider& metadata;
  /// Returns the day on which a file or a directory of the repository was last changed, if that is known.
  std::function<std::optional<Day>(const std::string& path)> code_day;
  /// The repository names these anywhere, such as in an extra or in another requirements file.
  const std::vector<python::Requirement>& named;
};

}  // namespace gpuenv::fix
