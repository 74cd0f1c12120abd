#pragma once

#include "gpuenv/workflow/selection.hpp"

namespace gpuenv::workflow {

struct Packed {
  fs::path file;
  std::uint64_t size = 0;
  lock::Target target;
};

/// Fetches and builds the selected target's packages, and writes them into one file. An empty `output` stands for
/// NAME.gpack in the working directory.
Packed pack_project(const Selection& selection, const fs::path& output, const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
