// The encoder has applied the Burrows-Wheeler transform to the block, then move-to-front coding, and then Huffman
// coding with a choice of up to six codes. `read_column` undoes the last two, and `Unsorter` undoes the first.
#include "bzip2_block.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <numeric>
#include <vector>

namespace gpuenv::archive {
namespace {

constexpr std::uint32_t most_bytes = 900'000;
constexpr unsigned longest_code = 20;
constexpr unsigned most_symbols = 258;
constexpr unsigned most_tables = 6;
constexpr unsigned group_size = 50;

/// Reads bits, beginning with the highest of each byte. Past the end it gives zeros, and `overran` becomes true.
class Bits {
 public:
  Bits(std::string_view bytes, std::uint64_t position) : bytes_(bytes), position_(position) {}

  /// Returns at least the next 56 bits, in the top of the result.
  [[nodiscard]] std::uint64_t peek() const {
    const std::size_t at = position_ / 8;
    std::uint64_t word = 0;
    if (at + sizeof word <= bytes_.size()) {
      std::memcpy(&word, &bytes_[at], sizeof word);
    } else if (at < bytes_.size()) {
      std::memcpy(&word, &bytes_[at], bytes_.size() - at);
    }
    return __builtin_bswap64(word) << (position_ % 8);
  }
  void skip(unsigned count) { position_ += count; }
  std::uint32_t take(unsigned count) {
    const auto value = static_cast<std::uint32_t>(peek() >> (64 - count));
    position_ += count;
    return value;
  }
  [[nodiscard]] std::uint64_t position() const { return position_; }
  [[nodiscard]] bool overran() const { return position_ > bytes_.size() * 8; }

 private:
  std::string_view bytes_;
  std::uint64_t position_;
};

/// A canonical Huffman code. Short code words are looked up in a table, and long ones are compared length by length.
class Code {
 public:
  bool read(Bits& bits, unsigned symbol_count) {
    std::array<std::uint8_t, most_symbols> lengths{};
    std::uint32_t length = bits.take(5);
    for (unsigned symbol = 0; symbol < symbol_count; ++symbol) {
      while (length >= 1 && length <= longest_code && bits.take(1) != 0) {
        length = bits.take(1) != 0 ? length - 1 : length + 1;
      }
      if (length < 1 || length > longest_code) return false;
      lengths[symbol] = static_cast<std::uint8_t>(length);
    }
    std::uint32_t next = 0;  // This is the next code word, padded with zeros to `longest_code` bits.
    std::uint16_t rank = 0;
    for (length = 1; length <= longest_code; ++length) {
      first_rank_[length] = rank;
      for (unsigned symbol = 0; symbol < symbol_count; ++symbol) {
        if (lengths[symbol] != length) continue;
        const std::uint32_t end = next + (1U << (longest_code - length));
        if (end > 1U << longest_code) return false;
        if (length <= quick_bits) {
          std::fill(&quick_[next >> slow_bits], &quick_[end >> slow_bits], symbol << 5U | length);
        }
        by_rank_[rank++] = static_cast<std::uint16_t>(symbol);
        next = end;
      }
      end_[length] = next;
    }
    return true;
  }

  /// Decodes one symbol. Returns `most_symbols` if the bits are not a code word.
  unsigned next(Bits& bits) const {
    const auto top = static_cast<std::uint32_t>(bits.peek() >> (64 - longest_code));
    if (const unsigned entry = quick_[top >> slow_bits]; entry != 0) {
      bits.skip(entry & 31U);
      return entry >> 5U;
    }
    for (unsigned length = quick_bits + 1; length <= longest_code; ++length) {
      if (top >= end_[length]) continue;
      bits.skip(length);
      return by_rank_[first_rank_[length] + ((top - end_[length - 1]) >> (longest_code - length))];
    }
    return most_symbols;
  }

 private:
  static constexpr unsigned quick_bits = 11;
  static constexpr unsigned slow_bits = longest_code - quick_bits;

  // Each entry holds a symbol and its length, or 0 for a longer code word.
  std::array<std::uint16_t, (1U << quick_bits) + 1> quick_{};
  std::array<std::uint32_t, longest_code + 1> end_{};
  std::array<std::uint16_t, longest_code + 1> first_rank_{};
  std::array<std::uint16_t, most_symbols> by_rank_{};
};

struct Tables {
  // These are the bytes that occur in the block, with the most recently used first.
  std::array<std::uint8_t, 256> bytes{};
  unsigned byte_count = 0;
  std::vector<std::uint8_t> selectors;  // These say which code each group of 50 symbols uses.
  std::array<Code, most_tables> codes;

  bool read(Bits& bits) {
    const std::uint32_t rows = bits.take(16);
    for (unsigned row = 0; row < 16; ++row) {
      const std::uint32_t used = (rows << row & 0x8000U) != 0 ? bits.take(16) : 0;
      for (unsigned column = 0; column < 16; ++column) {
        if ((used << column & 0x8000U) != 0) bytes[byte_count++] = static_cast<std::uint8_t>(row * 16 + column);
      }
    }
    const unsigned code_count = bits.take(3);
    if (byte_count == 0 || code_count < 2 || code_count > most_tables) return false;
    std::array<std::uint8_t, most_tables> recent{0, 1, 2, 3, 4, 5};
    for (std::uint32_t left = bits.take(15); left > 0; --left) {
      unsigned index = 0;
      while (index < code_count && bits.take(1) != 0) ++index;
      if (index == code_count) return false;
      std::rotate(recent.begin(), recent.begin() + index, recent.begin() + index + 1);
      selectors.push_back(recent[0]);
    }
    return std::all_of(codes.begin(), codes.begin() + code_count,
                       [&](Code& code) { return code.read(bits, byte_count + 2); });
  }

  std::uint8_t move_to_front(unsigned index) {
    const std::uint8_t byte = bytes[index];
    if (index < sizeof(std::uint64_t)) {
      std::uint64_t word = 0;
      std::memcpy(&word, bytes.data(), sizeof word);
      const std::uint64_t moved = ~std::uint64_t{0} >> (56 - 8 * index);
      word = (word & ~moved) | (word << 8U & moved) | byte;
      std::memcpy(bytes.data(), &word, sizeof word);
    } else {
      std::memmove(&bytes[1], bytes.data(), index);
      bytes[0] = byte;
    }
    return byte;
  }
};

/// Decodes the output of the Burrows-Wheeler transform, which is the last column of the text's sorted rotations.
/// Returns its length, or 0 for a damaged block.
std::uint32_t read_column(Bits& stream, Tables& tables, std::uint8_t* column) {
  Bits bits = stream;  // A local copy can stay in registers.
  std::uint32_t size = 0;
  std::uint32_t run = 0;
  unsigned digit = 0;
  for (const std::uint8_t selector : tables.selectors) {
    const Code& code = tables.codes[selector];
    for (unsigned i = 0; i < group_size; ++i) {
      const unsigned symbol = code.next(bits);
      if (symbol < 2) {
        run += (symbol + 1) << digit++;
        if (run > most_bytes - size) return 0;
        continue;
      }
      if (run > 0) std::memset(column + size, tables.bytes[0], run);
      size += run;
      run = digit = 0;
      if (symbol > tables.byte_count || size == most_bytes) {
        stream = bits;
        return symbol == tables.byte_count + 1 ? size : 0;
      }
      column[size++] = tables.move_to_front(symbol - 1);
    }
  }
  return 0;
}

/// Inverts the Burrows-Wheeler transform. Each row names the next one, so the text is a chain that jumps about in
/// megabytes of memory, with a cache miss at almost every step. The chain is therefore cut at every `spacing`th row,
/// and several pieces are followed at once, so that their cache misses overlap.
class Unsorter {
 public:
  Unsorter(const std::uint8_t* column, std::uint32_t size, std::uint32_t origin)
      : size_(size), origin_(origin), links_(new std::uint32_t[size]), pieces_((size - 1) / spacing + 1) {
    std::array<std::uint32_t, 256> next_row{};
    for (std::uint32_t i = 0; i < size; ++i) ++next_row[column[i]];
    std::exclusive_scan(next_row.begin(), next_row.end(), next_row.begin(), 0U);
    for (std::uint32_t i = 0; i < size; ++i) links_[next_row[column[i]]++] = i << 8U | column[i];
  }

  std::string text() {
    const std::unique_ptr<char[]> room(new char[lane_count * size_]);
    follow_pieces(room.get());
    std::string text;
    text.reserve(size_);
    // A periodic text makes several short cycles instead of one chain. The loop then goes round the origin's cycle
    // repeatedly.
    for (std::size_t piece = origin_ / spacing; text.size() < size_; piece = pieces_[piece].next) {
      text.append(pieces_[piece].begin, pieces_[piece].end);
    }
    text.resize(size_);
    return text;
  }

 private:
  static constexpr std::uint32_t spacing = 2048;
  static constexpr std::size_t lane_count = 8;

  struct Piece {
    const char* begin = nullptr;
    const char* end = nullptr;
    std::size_t next = 0;
  };
  struct Lane {
    char* out = nullptr;
    std::uint32_t row = 0;
    Piece* piece = nullptr;
  };

  /// Gives a lane the next piece to follow. Returns false when no piece is left.
  bool start(Lane& lane) {
    lane.row = static_cast<std::uint32_t>(started_) * spacing + origin_ % spacing;
    if (lane.row >= size_) return false;
    lane.piece = &pieces_[started_++];
    lane.piece->begin = lane.out;
    return true;
  }

  void follow_pieces(char* room) {
    std::array<Lane, lane_count> lanes;
    std::size_t busy = 0;
    for (; busy < lane_count; ++busy) {
      lanes[busy].out = room + busy * size_;
      if (!start(lanes[busy])) break;
    }
    const std::uint32_t* links = links_.get();
    const std::uint32_t cut = origin_ % spacing;
    while (busy > 0) {
      for (std::size_t i = 0; i < busy; ++i) {
        Lane& lane = lanes[i];
        const std::uint32_t link = links[lane.row];
        lane.row = link >> 8U;
        *lane.out++ = static_cast<char>(link);
        if ((link >> 8U) % spacing != cut) continue;
        lane.piece->end = lane.out;
        lane.piece->next = lane.row / spacing;
        if (!start(lane)) lane = lanes[--busy];
      }
    }
  }

  std::uint32_t size_;
  std::uint32_t origin_;
  std::unique_ptr<std::uint32_t[]> links_;  // For each row, this holds the next row and this row's first byte.
  std::vector<Piece> pieces_;
  std::size_t started_ = 0;
};

}  // namespace

std::optional<Bzip2Block> decode_bzip2_block(std::string_view bytes, unsigned first_bit) {
  constexpr unsigned marker_bits = 48;
  Bits bits(bytes, first_bit + marker_bits);
  const std::uint32_t crc = bits.take(32);
  const bool is_randomised = bits.take(1) != 0;  // No encoder has set this flag since 1999.
  const std::uint32_t origin = bits.take(24);
  const auto tables = std::make_unique<Tables>();
  if (is_randomised || !tables->read(bits)) return std::nullopt;
  const std::unique_ptr<std::uint8_t[]> column(new std::uint8_t[most_bytes]);
  const std::uint32_t size = read_column(bits, *tables, column.get());
  if (origin >= size || bits.overran()) return std::nullopt;
  return Bzip2Block{Unsorter(column.get(), size, origin).text(), crc, bits.position() - first_bit};
}

}  // namespace gpuenv::archive
