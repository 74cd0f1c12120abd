// Decodes one block of a bzip2 stream, independently of the others.
//
// libbz2 is not used, because it can neither start at a block nor say where one ends. It also spends most of its time
// in the inverse transform, where it waits for one cache miss after another.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gpuenv::archive {

/// No reasonable encoder makes a block longer than this many bytes, tables included.
inline constexpr std::size_t longest_bzip2_block = 2'400'000;

struct Bzip2Block {
  std::string runs;  // These bytes are still run-length encoded: a repeat count follows any four equal bytes.
  std::uint32_t crc = 0;
  std::uint64_t bit_count = 0;  // This is the length of the encoded block, marker included.
};

/// Decodes the block whose marker is at `first_bit`, counted from the highest bit of the first byte. Returns nullopt if
/// no whole and valid block is there.
std::optional<Bzip2Block> decode_bzip2_block(std::string_view bytes, unsigned first_bit);

}  // namespace gpuenv::archive
