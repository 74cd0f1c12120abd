#include "gpuenv/install/notices.hpp"

#include <fmt/core.h>

#include "gpuenv/os/files.hpp"
#include "gpuenv/prefix/layout.hpp"

namespace gpuenv::install {

void show_licences(const prefix::Generation& generation, const lock::Target& target, const fs::path& home,
                   Reporter& reporter) {
  for (const lock::Package& package : target.packages) {
    if (package.kind() != lock::Kind::archive) continue;
    const std::string product = package.name == "cudnn" ? "cuDNN" : package.name == "nccl" ? "NCCL" : "CUDA";
    const fs::path mark = home / "notices" / lower(product);
    if (fs::exists(mark)) continue;
    reporter.note(fmt::format("{} is under NVIDIA's licence, and using it means accepting that. See {}", product,
                              (generation.prefix / prefix::licence_directory(package)).string()));
    os::replace_file(mark, package.file + "\n", os::Durability::cache);
  }
}

}  // namespace gpuenv::install
