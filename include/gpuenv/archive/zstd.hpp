#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace gpuenv::archive {

/// Decompresses whole zstd frames, which need not state their size. Content that is damaged or larger than `size_limit`
/// throws Failure::download.
std::string decompress_zstd(std::string_view bytes, std::uint64_t size_limit);
/// Does the same, but hands the content to `take` piece by piece. Damage may show only after the last piece.
void decompress_zstd(std::string_view bytes, std::uint64_t size_limit,
                     const std::function<void(std::string_view)>& take);

}  // namespace gpuenv::archive
