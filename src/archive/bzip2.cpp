// bzip2 is slow to decode, but a stream consists of blocks that can be decoded independently. Nothing records where
// they begin, except that each begins with a 48-bit marker, which need not be aligned to a byte.
//
// The decoder searches ahead for markers and starts decoding at each of them on another thread. That is a guess, since
// the marker's bits can also occur by chance inside a block. A result is used only if its block begins exactly where
// the previous one ended.
#include "gpuenv/archive/bzip2.hpp"

#include <isa-l/crc.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <deque>
#include <future>

#include "bzip2_block.hpp"
#include "damaged.hpp"
#include "gpuenv/base/worker_pool.hpp"
#include "gpuenv/os/limits.hpp"

namespace gpuenv::archive {
namespace {

constexpr std::uint64_t block_marker = 0x314159265359;
constexpr std::uint64_t end_marker = 0x177245385090;
constexpr std::size_t window_size = 8U << 20U;
constexpr std::size_t most_decoders = 16;  // Each of them takes about 7 MB.

std::size_t decoder_count() {
  static const std::size_t count = std::min(os::core_count(), most_decoders);
  return count;
}

/// Returns the 48 bits that begin at `bit`, with zeros for any that lie past the end.
std::uint64_t marker_at(std::string_view bytes, std::uint64_t bit) {
  std::uint64_t word = 0;
  if (bit / 8 < bytes.size()) std::memcpy(&word, &bytes[bit / 8], std::min(sizeof word, bytes.size() - bit / 8));
  return __builtin_bswap64(word) << (bit % 8) >> 16U;
}

/// Makes the table that keeps the search quick. For each value of a byte, it has one bit for each of the eight
/// alignments at which that byte could be the second byte of a marker.
constexpr std::array<std::uint8_t, 256> shifts_by_second_byte() {
  std::array<std::uint8_t, 256> shifts{};
  for (unsigned shift = 0; shift < 8; ++shift) shifts[block_marker >> (32 + shift) & 0xFFU] |= 1U << shift;
  return shifts;
}

/// Starts decoding the block at `bit`. All streams share one pool, so that unpacking several packages at once does not
/// multiply the threads and their memory.
std::future<std::optional<Bzip2Block>> start_decoding(std::shared_ptr<const std::string> window, std::uint64_t bit) {
  static WorkerPool decoders(decoder_count());
  return decoders.submit([window = std::move(window), bit] {
    return decode_bzip2_block(std::string_view(*window).substr(bit / 8, longest_bzip2_block), bit % 8);
  });
}

class Decoder {
 public:
  explicit Decoder(Source source) : source_(std::move(source)) {}

  std::size_t read(std::span<char> buffer) {
    std::size_t count = 0;
    while (count == 0 && !buffer.empty() && (is_in_a_block() || next_block())) {
      count = expand(buffer);
      crc_ = crc32_ieee(crc_, reinterpret_cast<unsigned char*>(buffer.data()), count);
      if (!is_in_a_block() && crc_ != block_.crc) throw damaged("a bzip2 block fails its checksum");
    }
    return count;
  }

 private:
  struct Guess {
    std::uint64_t bit;
    std::future<std::optional<Bzip2Block>> block;
  };

  [[nodiscard]] std::string bytes_at(std::uint64_t offset, std::size_t length) const {
    std::string bytes(length, '\0');
    std::size_t filled = 0;
    for (std::size_t count = 1; count > 0 && filled < length; filled += count) {
      count = source_.read(offset + filled, std::span(bytes).subspan(filled));
    }
    bytes.resize(filled);
    return bytes;
  }

  /// Starts decoding at the next marker. Returns false at the end of the file.
  bool guess() {
    static constexpr auto shifts = shifts_by_second_byte();
    for (;; ++searched_) {
      if (!window_ || searched_ == window_start_ + window_size) {
        window_start_ = searched_;
        window_ = std::make_shared<std::string>(bytes_at(window_start_, window_size + longest_bzip2_block));
      }
      const std::string_view window = *window_;
      const std::size_t at = searched_ - window_start_;
      if (at + 1 >= window.size()) return false;
      for (unsigned open = shifts[static_cast<unsigned char>(window[at + 1])]; open != 0; open &= open - 1) {
        const std::uint64_t bit = at * 8 + static_cast<unsigned>(std::countr_zero(open));
        if (marker_at(window, bit) != block_marker) continue;
        guesses_.push_back({window_start_ * 8 + bit, start_decoding(window_, bit)});
        ++searched_;
        return true;
      }
    }
  }

  /// Moves to the next block, past the end of one stream and the header of the next. Returns false after the last
  /// stream.
  bool find_block() {
    while (true) {
      const std::string bytes = bytes_at(position_ / 8, 11);
      if (!is_in_a_stream_) {
        // Whatever follows the last stream is ignored, as it is by the bzip2 program.
        if (!bytes.starts_with("BZh") && position_ > 0) return false;
        if (!bytes.starts_with("BZh")) throw damaged("it is not a bzip2 file");
        position_ += 32;
        stream_crc_ = 0;
        is_in_a_stream_ = true;
      } else if (marker_at(bytes, position_ % 8) == end_marker) {
        const bool is_whole = position_ % 8 + 80 <= bytes.size() * 8;
        if (!is_whole || marker_at(bytes, position_ % 8 + 48) >> 16U != stream_crc_) {
          throw damaged("a bzip2 stream fails its checksum");
        }
        position_ = (position_ + 80 + 7) / 8 * 8;
        is_in_a_stream_ = false;
      } else {
        return true;
      }
    }
  }

  bool next_block() {
    if (!find_block()) return false;
    for (bool more = true; more;) {
      while (!guesses_.empty() && guesses_.front().bit < position_) guesses_.pop_front();
      more = guesses_.size() < 2 * decoder_count() && guess();
    }
    auto block = !guesses_.empty() && guesses_.front().bit == position_ ? guesses_.front().block.get() : std::nullopt;
    if (!block) throw damaged("a bzip2 block does not decode");
    block_ = std::move(*block);
    position_ += block_.bit_count;
    stream_crc_ = std::rotl(stream_crc_, 1) ^ block_.crc;
    taken_ = equal_ = crc_ = 0;
    return true;
  }

  [[nodiscard]] bool is_in_a_block() const { return taken_ < block_.runs.size() || owed_ > 0; }

  /// Undoes the run-length encoding of the current block, as far as `buffer` has room. Returns the number of bytes.
  std::size_t expand(std::span<char> buffer) {
    const std::string_view runs = block_.runs;
    // The state is copied into locals, because the compiler must assume that a store to the buffer may change a member.
    auto [taken, owed, equal, last] = std::tuple(taken_, owed_, equal_, last_);
    std::size_t count = 0;
    while (count < buffer.size()) {
      if (owed > 0) {
        const std::size_t part = std::min(owed, buffer.size() - count);
        std::memset(&buffer[count], last, part);
        count += part;
        owed -= part;
      } else if (taken == runs.size()) {
        break;
      } else if (equal == 4) {
        owed = static_cast<unsigned char>(runs[taken++]);
        equal = 0;
      } else {
        const char byte = runs[taken++];
        equal = equal * static_cast<unsigned>(byte == last) + 1;
        buffer[count++] = last = byte;
      }
    }
    std::tie(taken_, owed_, equal_, last_) = std::tuple(taken, owed, equal, last);
    return count;
  }

  Source source_;
  std::shared_ptr<const std::string> window_;
  std::uint64_t window_start_ = 0;
  std::uint64_t searched_ = 0;  // This position is in bytes.
  std::deque<Guess> guesses_;

  std::uint64_t position_ = 0;  // This position is in bits.
  bool is_in_a_stream_ = false;
  std::uint32_t stream_crc_ = 0;

  Bzip2Block block_;
  std::size_t taken_ = 0;
  std::size_t owed_ = 0;  // This many copies of `last_` are still to be written.
  std::uint32_t equal_ = 0;
  char last_ = 0;
  std::uint32_t crc_ = 0;
};

}  // namespace

Source decompress_bzip2(const Source& compressed) {
  return {.read = [decoder = std::make_shared<Decoder>(compressed)](std::uint64_t /*offset*/, std::span<char> buffer) {
    return decoder->read(buffer);
  }};
}

}  // namespace gpuenv::archive
