#include "zip_fields.hpp"

#include "damaged.hpp"

namespace gpuenv::archive {
namespace {

constexpr std::uint64_t see_zip64 = 0xFFFFFFFF;

}  // namespace

std::string_view slice(std::string_view bytes, std::size_t at, std::size_t length) {
  if (at > bytes.size() || length > bytes.size() - at) throw damaged("a zip record is cut short");
  return bytes.substr(at, length);
}

std::uint64_t number(std::string_view bytes, std::size_t at, std::size_t width) {
  const std::string_view field = slice(bytes, at, width);
  std::uint64_t value = 0;
  for (std::size_t i = width; i-- > 0;) value = (value << 8U) | static_cast<unsigned char>(field[i]);
  return value;
}

bool apply_zip64(ZipEntry& entry, std::string_view extra) {
  for (std::size_t at = 0; at + 4 <= extra.size(); at += 4 + number(extra, at + 2, 2)) {
    if (number(extra, at, 2) != 1) continue;
    std::size_t next = at + 4;
    for (std::uint64_t* field : {&entry.size, &entry.compressed_size, &entry.offset}) {
      if (*field != see_zip64) continue;
      *field = number(extra, next, 8);
      next += 8;
    }
    return true;
  }
  return false;
}

}  // namespace gpuenv::archive
