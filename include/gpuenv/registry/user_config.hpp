// gpuenv's own configuration file, which `gpuenv config` edits.
#pragma once

#include "gpuenv/base/value.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::registry {

struct UserConfig {
  TextMap sources;  // Each source's URLs are on separate lines.

  /// A missing file reads as an empty configuration.
  static UserConfig read(const fs::path& file);
  void write(const fs::path& file) const;
};

/// Returns the sources that the name of a public mirror stands for. An unknown name throws Failure::input.
TextMap mirror_preset(const std::string& name);

}  // namespace gpuenv::registry
