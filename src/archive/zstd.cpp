#include <zstd.h>

#include <memory>

#include "damaged.hpp"
#include "gpuenv/archive/unpack.hpp"
#include "gpuenv/base/text.hpp"

namespace gpuenv::archive {

std::string decompress_zstd(std::string_view bytes, std::uint64_t size_limit) {
  const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  std::string result;
  constexpr std::size_t room_for_padding = 4096;  // parsers like to read past the end
  if (const auto stated = ZSTD_getFrameContentSize(bytes.data(), bytes.size()); stated <= size_limit) {
    result.reserve(stated + room_for_padding);
  }

  std::string chunk(ZSTD_DStreamOutSize(), '\0');
  ZSTD_inBuffer input{bytes.data(), bytes.size(), 0};
  for (std::size_t wanted = 1; wanted != 0 || input.pos < input.size;) {
    ZSTD_outBuffer output{chunk.data(), chunk.size(), 0};
    wanted = ZSTD_decompressStream(context.get(), &output, &input);
    if (ZSTD_isError(wanted) != 0) throw damaged(ZSTD_getErrorName(wanted));
    if (wanted != 0 && output.pos == 0 && input.pos == input.size) throw damaged("it is cut short");
    result.append(chunk.data(), output.pos);
    if (result.size() > size_limit) throw damaged("it expands beyond " + format_bytes(size_limit));
  }
  return result;
}

}  // namespace gpuenv::archive
