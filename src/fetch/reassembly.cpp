#include "reassembly.hpp"

#include <algorithm>

#include "gpuenv/base/error.hpp"

namespace gpuenv::fetch {
namespace {

/// Moving this much takes about a millisecond, for which the sockets can wait.
constexpr std::size_t drain_step = 1U << 20U;

}  // namespace

std::uint64_t Reassembly::received() const {
  std::uint64_t bytes = buffer_.size();
  for (const auto& [start, piece] : pieces_) bytes += start + piece.size - std::max(start, buffer_.size());
  return bytes;
}

std::uint64_t Reassembly::next_missing(std::uint64_t offset) const {
  offset = std::max(offset, buffer_.size());
  for (const auto& [start, piece] : pieces_) {
    if (start <= offset) offset = std::max(offset, start + piece.size);
  }
  return offset;
}

std::uint64_t Reassembly::end_of_gap(std::uint64_t offset) const {
  const auto next = pieces_.upper_bound(offset);
  return next == pieces_.end() ? UINT64_MAX : next->first;
}

void Reassembly::add(std::uint64_t offset, std::string_view bytes) {
  if (offset == buffer_.size()) return buffer_.append(bytes);
  try {
    auto piece =
        std::ranges::find_if(pieces_, [&](const auto& each) { return each.first + each.second.size == offset; });
    if (piece == pieces_.end()) piece = pieces_.emplace(offset, Piece{buffer_.make_temporary_file()}).first;
    piece->second.temporary->file().write(bytes);
    piece->second.size += bytes.size();
  } catch (...) {
    buffer_.fail(std::current_exception());
    throw;
  }
}

bool Reassembly::drain() {
  if (pieces_.empty() || pieces_.begin()->first > buffer_.size() || buffer_.has_ended()) return false;
  if (!buffer_.has_room(drain_step)) return false;
  auto& [start, piece] = *pieces_.begin();
  const std::uint64_t moved = buffer_.size() - start;
  const std::string bytes = piece.temporary->file().read_at(moved, drain_step);
  if (bytes.empty()) throw Error(Failure::other, "a temporary file of a download has been cut short");
  buffer_.append(bytes);
  if (moved + bytes.size() == piece.size) pieces_.erase(pieces_.begin());
  return true;
}

}  // namespace gpuenv::fetch
