// Other tools' files pin the GPU stack indirectly. For example, `pytorch=2.1=py3.10_cuda11.8_cudnn8_0`,
// `pytorch-cuda=11.8` and `libcublas=11.11` together become `framework: pytorch 2.1` and `cuda: 11.8`. The importer
// collects such evidence, drops the packages that the stack brings anyway, and keeps the rest under `pip` and `conda`.
#pragma once

#include "gpuenv/interop/import_result.hpp"
#include "import/dependency_file.hpp"

namespace gpuenv::interop {

/// Interprets what a file declares. `directory` is the absolute path of where the manifest is to be written.
ImportResult to_manifest(DependencyFile declared, const fs::path& directory, Secrets secrets,
                         const std::optional<Inference>& inference);

}  // namespace gpuenv::interop
