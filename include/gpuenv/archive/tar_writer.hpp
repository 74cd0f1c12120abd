#pragma once

#include "gpuenv/archive/unpack.hpp"

namespace gpuenv::archive {

/// Compresses those members of `root` on all cores, and hands the bytes to `take` as they come.
void write_tar_zst(const fs::path& root, const std::vector<Member>& members,
                   const std::function<void(std::string_view)>& take);

}  // namespace gpuenv::archive
