#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "gpuenv/archive/member.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::archive {

/// Writes `members` of the directory `root` as a .tar.zst, on all cores, and hands the bytes to `take` as they come.
void write_tar_zst(const fs::path& root, const std::vector<Member>& members,
                   const std::function<void(std::string_view)>& take);

}  // namespace gpuenv::archive
