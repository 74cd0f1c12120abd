// The offsets in this file are those of PKWARE's APPNOTE.TXT, section 4.3.
#include "zip_stream.hpp"

#include <isa-l/crc.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "damaged.hpp"
#include "zip_fields.hpp"

namespace gpuenv::archive {
namespace {

constexpr std::size_t header_size = 30;
constexpr std::size_t most_input = 256U << 10U;
constexpr std::uint16_t stored = 0;
constexpr std::uint16_t deflated = 8;
constexpr unsigned encrypted_flag = 1;
constexpr unsigned descriptor_flag = 8;

/// Converts an MS-DOS date and time. A zip states no time zone, so UTC is assumed and every machine gets the same
/// result.
std::int64_t unix_seconds(std::uint64_t date, std::uint64_t time) {
  using namespace std::chrono;
  const sys_days midnight = year(1980 + static_cast<int>(date >> 9U)) /
                            month(std::clamp<unsigned>(date >> 5U & 15U, 1, 12)) /
                            day(std::max<unsigned>(date & 31U, 1));
  return sys_seconds(midnight).time_since_epoch().count() +
         static_cast<std::int64_t>((time >> 11U) * 3600 + (time >> 5U & 63U) * 60 + (time & 31U) * 2);
}

}  // namespace

ZipStream::ZipStream(Source source)
    : source_(std::move(source)), input_(most_input, '\0'), state_(std::make_unique<inflate_state>()) {}

std::optional<std::string> ZipStream::next() {
  while (is_open_) {
    std::array<char, 4096> rest;
    read(rest);
  }
  const std::string signature = source_.read_exactly(position_, 4);
  if (signature == "PK\1\2" || signature == "PK\5\6") return std::nullopt;
  if (signature != "PK\3\4") throw damaged("it is not a zip file");
  const std::string header = source_.read_exactly(position_, header_size);
  const std::size_t name_size = number(header, 26, 2);
  const std::string names = source_.read_exactly(position_ + header_size, name_size + number(header, 28, 2));
  position_ += header_size + names.size();
  member_ = {.name = names.substr(0, name_size),
             .method = static_cast<std::uint16_t>(number(header, 8, 2)),
             .crc = static_cast<std::uint32_t>(number(header, 14, 4)),
             .compressed_size = number(header, 18, 4),
             .size = number(header, 22, 4)};
  is_zip64_ = apply_zip64(member_, std::string_view(names).substr(name_size));
  member_.offset = position_;
  const std::uint64_t flags = number(header, 6, 2);
  has_descriptor_ = (flags & descriptor_flag) != 0;
  if ((flags & encrypted_flag) != 0 || (member_.method != deflated && (member_.method != stored || has_descriptor_))) {
    throw damaged("'" + member_.name + "' cannot be read as a stream");
  }
  modified_ = unix_seconds(number(header, 12, 2), number(header, 10, 2));
  isal_inflate_init(state_.get());
  state_->avail_in = 0;
  produced_ = crc_ = 0;
  is_open_ = true;
  return member_.name;
}

std::size_t ZipStream::inflate(std::span<char> buffer) {
  state_->next_out = reinterpret_cast<std::uint8_t*>(buffer.data());
  state_->avail_out = static_cast<std::uint32_t>(buffer.size());
  while (state_->avail_out == buffer.size() && state_->block_state != ISAL_BLOCK_FINISH) {
    bool has_news = state_->avail_in > 0;
    if (!has_news) {
      const std::uint64_t left = has_descriptor_ ? most_input : member_.offset + member_.compressed_size - position_;
      const std::size_t count =
          left == 0 ? 0 : source_.read(position_, std::span(input_).first(std::min<std::uint64_t>(left, most_input)));
      position_ += count;
      state_->next_in = reinterpret_cast<std::uint8_t*>(input_.data());
      state_->avail_in = static_cast<std::uint32_t>(count);
      has_news = count > 0;
    }
    const bool failed = isal_inflate(state_.get()) != ISAL_DECOMP_OK;
    if (failed || (!has_news && state_->avail_out == buffer.size() && state_->block_state != ISAL_BLOCK_FINISH)) {
      throw damaged("'" + member_.name + "' does not inflate");
    }
  }
  return buffer.size() - state_->avail_out;
}

std::size_t ZipStream::read(std::span<char> buffer) {
  if (!is_open_) return 0;
  std::size_t count = 0;
  if (member_.method == deflated) {
    count = inflate(buffer);
  } else if (produced_ < member_.size) {
    count = source_.read(position_, buffer.first(std::min<std::uint64_t>(buffer.size(), member_.size - produced_)));
    position_ += count;
  }
  produced_ += count;
  crc_ = crc32_gzip_refl(crc_, reinterpret_cast<unsigned char*>(buffer.data()), count);
  if (count == 0) finish_member();
  return count;
}

void ZipStream::finish_member() {
  is_open_ = false;
  // The decoder has read some bytes beyond the member's end, which are given back here.
  if (member_.method == deflated) position_ -= state_->avail_in + static_cast<unsigned>(state_->read_in_length) / 8;
  const std::uint64_t consumed = position_ - member_.offset;
  if (has_descriptor_) {
    if (source_.read_exactly(position_, 4) == "PK\7\x08") position_ += 4;
    const std::size_t width = is_zip64_ ? 8 : 4;
    const std::string descriptor = source_.read_exactly(position_, 4 + 2 * width);
    position_ += descriptor.size();
    member_.crc = static_cast<std::uint32_t>(number(descriptor, 0, 4));
    member_.compressed_size = number(descriptor, 4, width);
    member_.size = number(descriptor, 4 + width, width);
  }
  if (crc_ != member_.crc || produced_ != member_.size || consumed != member_.compressed_size) {
    throw damaged("'" + member_.name + "' fails its checksum");
  }
}

}  // namespace gpuenv::archive
