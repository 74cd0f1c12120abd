// One block of a bzip2 stream, which decodes without the others.
//
// libbz2 cannot start at a block, nor say where one ends; and it walks the inverse transform one cache miss at a
// time, which is most of its time.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gpuenv::archive {

/// The most that a block of a sane encoder takes, with its tables.
inline constexpr std::size_t longest_bzip2_block = 2'400'000;

struct Bzip2Block {
  std::string runs;  // its bytes, where a count follows each four equal ones
  std::uint32_t crc = 0;
  std::uint64_t bit_count = 0;  // that it takes, with its marker
};

/// `first_bit` is that of the marker, counted from the highest of `bytes`. Nothing for what is no whole block.
std::optional<Bzip2Block> decode_bzip2_block(std::string_view bytes, unsigned first_bit);

}  // namespace gpuenv::archive
