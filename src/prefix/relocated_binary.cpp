#include "relocated_binary.hpp"

#include <algorithm>

#include "gpuenv/base/text.hpp"
#include "gpuenv/conda/relocate.hpp"

namespace gpuenv::prefix {
namespace {

constexpr std::size_t piece_size = 256U << 10U;
constexpr std::uint64_t flush_step = 4U << 20U;
constexpr std::uint64_t largest_to_flush = 64U << 20U;

/// Passes the file's bytes to `take`, which may change them. No piece ends within a C string or the NULs after it.
template <class Take>
void read_whole_strings(const os::File& file, Take take) {
  std::string piece;
  std::uint64_t offset = 0;
  for (std::size_t length = std::min<std::uint64_t>(piece_size, file.size() + 1);;) {
    piece.resize(length);
    piece.resize(file.read_at(offset, piece));
    const bool is_last = piece.size() < length;
    if (const std::size_t last = piece.find_last_not_of('\0'); !is_last && last != std::string::npos) {
      piece.resize(piece.rfind('\0', last) + 1);
    }
    if (piece.empty()) length *= 2;
    offset += piece.size();
    take(piece);
    if (is_last) return;
  }
}

/// Undoes `conda::relocate_binary`, for bytes that it has returned.
std::string with_placeholder(std::string bytes, std::string_view placeholder, std::string_view prefix) {
  for (std::size_t start = bytes.find(prefix); start != std::string::npos; start = bytes.find(prefix, start)) {
    const std::string_view text = std::string_view(bytes).substr(start);
    const std::string original = replace_all(text.substr(0, text.find('\0')), prefix, placeholder);
    bytes.replace(start, original.size(), original);
    start += original.size();
  }
  return bytes;
}

}  // namespace

void copy_relocated(const os::File& from, os::File to, std::string_view placeholder, std::string_view prefix) {
  std::uint64_t written = 0;
  read_whole_strings(from, [&](std::string& piece) {
    piece = conda::relocate_binary(std::move(piece), placeholder, prefix);
    to.write(piece);
    written += piece.size();
    if (written > piece.size() && written % flush_step < piece.size()) to.start_sync();
  });
  // A disk with a cache takes as long to empty that as to fill it. Waiting here overlaps that with the linking, but
  // Ctrl-C cannot end the wait, so it is not for a huge file.
  if (written > flush_step && written < largest_to_flush) return to.sync();
  if (written > piece_size) to.start_sync();
}

std::optional<Sha256> digest_before_relocation(const os::File& relocated, std::string_view placeholder,
                                               std::string_view prefix) {
  Hasher hasher;
  bool is_copy = !prefix.empty() && prefix.size() <= placeholder.size();
  read_whole_strings(relocated, [&](const std::string& piece) {
    if (!is_copy) return;
    std::string original = with_placeholder(piece, placeholder, prefix);
    hasher.update(original);
    is_copy = conda::relocate_binary(std::move(original), placeholder, prefix) == piece;
  });
  return is_copy ? std::optional(hasher.finish()) : std::nullopt;
}

}  // namespace gpuenv::prefix
