#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gpuenv::archive {

/// Decompresses whole zstd frames, which need not state their size. Content that is damaged or larger than `size_limit`
/// throws Failure::download.
std::string decompress_zstd(std::string_view bytes, std::uint64_t size_limit);

}  // namespace gpuenv::archive
