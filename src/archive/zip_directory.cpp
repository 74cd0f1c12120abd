// The offsets in this file are those of PKWARE's APPNOTE.TXT, section 4.3.
#include "gpuenv/archive/zip_directory.hpp"

#include <zlib.h>

#include <algorithm>

#include "damaged.hpp"
#include "zip_fields.hpp"

namespace gpuenv::archive {
namespace {

constexpr std::uint64_t max_in_memory = 256U << 20U;

std::string directory_bytes(const Source& source) {
  const std::uint64_t size = source.size();
  const std::uint64_t tail_size = std::min(size, zip_tail_size);
  const std::string tail = source.read_exactly(size - tail_size, tail_size);
  const std::size_t end = tail.rfind("PK\5\6");
  if (end == std::string::npos) throw damaged("it is not a zip file");

  std::uint64_t length = number(tail, end + 12, 4);
  std::uint64_t offset = number(tail, end + 16, 4);
  if (end >= 20 && slice(tail, end - 20, 4) == "PK\6\7") {
    const std::string record = source.read_exactly(std::min(number(tail, end - 12, 8), size), 56);
    length = number(record, 40, 8);
    offset = number(record, 48, 8);
  }
  if (length > max_in_memory || offset > size || length > size - offset) throw damaged("its directory lies outside it");
  return source.read_exactly(offset, length);
}

std::string inflate_raw(std::string compressed, std::uint64_t size) {
  std::string bytes(size, '\0');
  z_stream stream{};
  stream.next_in = reinterpret_cast<Bytef*>(compressed.data());
  stream.avail_in = static_cast<uInt>(compressed.size());
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = static_cast<uInt>(bytes.size());
  const bool whole = inflateInit2(&stream, -MAX_WBITS) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&stream);
  if (!whole) throw damaged("a member does not inflate");
  return bytes;
}

}  // namespace

std::vector<ZipEntry> read_zip_directory(const Source& source) {
  const std::string bytes = directory_bytes(source);
  std::vector<ZipEntry> entries;
  for (std::string_view rest = bytes; rest.starts_with("PK\1\2");) {
    const std::size_t name_size = number(rest, 28, 2);
    const std::size_t extra_size = number(rest, 30, 2);
    ZipEntry entry{.name = std::string(slice(rest, 46, name_size)),
                   .method = static_cast<std::uint16_t>(number(rest, 10, 2)),
                   .crc = static_cast<std::uint32_t>(number(rest, 16, 4)),
                   .compressed_size = number(rest, 20, 4),
                   .size = number(rest, 24, 4),
                   .offset = number(rest, 42, 4),
                   .mode = static_cast<std::uint32_t>(number(rest, 40, 2))};
    apply_zip64(entry, slice(rest, 46 + name_size, extra_size));
    entries.push_back(std::move(entry));
    rest.remove_prefix(slice(rest, 0, 46 + name_size + extra_size + number(rest, 32, 2)).size());
  }
  return entries;
}

std::string read_zip_member(const Source& source, const ZipEntry& entry) {
  if (std::max(entry.size, entry.compressed_size) > max_in_memory) throw damaged(entry.name + " is too large");
  const std::string header = source.read_exactly(entry.offset, 30);
  std::string bytes =
      source.read_exactly(entry.offset + 30 + number(header, 26, 2) + number(header, 28, 2), entry.compressed_size);
  if (entry.method == Z_DEFLATED) bytes = inflate_raw(std::move(bytes), entry.size);
  if (crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) != entry.crc) {
    throw damaged(entry.name + " fails its checksum");
  }
  return bytes;
}

}  // namespace gpuenv::archive
