#include "gpuenv/archive/zstd.hpp"

#include <zstd.h>

#include <algorithm>
#include <functional>
#include <memory>

#include "damaged.hpp"
#include "gpuenv/base/text.hpp"

namespace gpuenv::archive {

void decompress_zstd(std::string_view bytes, std::uint64_t size_limit,
                     const std::function<void(std::string_view)>& take) {
  const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  std::string chunk(ZSTD_DStreamOutSize(), '\0');
  ZSTD_inBuffer input{bytes.data(), bytes.size(), 0};
  std::uint64_t size = 0;
  for (std::size_t wanted = 1; wanted != 0 || input.pos < input.size;) {
    ZSTD_outBuffer output{chunk.data(), chunk.size(), 0};
    wanted = ZSTD_decompressStream(context.get(), &output, &input);
    if (ZSTD_isError(wanted) != 0) throw damaged(ZSTD_getErrorName(wanted));
    if (wanted != 0 && output.pos == 0 && input.pos == input.size) throw damaged("it is cut short");
    size += output.pos;
    if (size > size_limit) throw refused("it expands beyond " + format_bytes(size_limit));
    take({chunk.data(), output.pos});
  }
}

std::string decompress_zstd(std::string_view bytes, std::uint64_t size_limit) {
  constexpr std::size_t room_for_padding = 4096;  // simdjson reads a little past the end of its input.
  constexpr std::uint64_t unquestioned_size = 64U << 20U;
  std::string result;
  const auto measure = [&] {
    std::uint64_t size = 0;
    decompress_zstd(bytes, size_limit, [&](std::string_view piece) { size += piece.size(); });
    result.reserve(size + room_for_padding);
  };
  if (const auto stated = ZSTD_getFrameContentSize(bytes.data(), bytes.size()); stated <= size_limit) {
    result.reserve(stated + room_for_padding);
  }
  decompress_zstd(bytes, size_limit, [&](std::string_view piece) {
    // Before the result grows large, a pass that keeps nothing measures it, so that a bomb never fills the memory.
    if (result.size() + piece.size() > std::max<std::uint64_t>(result.capacity(), unquestioned_size)) measure();
    result.append(piece);
  });
  return result;
}

}  // namespace gpuenv::archive
