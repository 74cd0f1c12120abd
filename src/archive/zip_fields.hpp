// Reads the kinds of field that occur both in a zip's directory and in its members' own headers.
#pragma once

#include <cstdint>
#include <string_view>

#include "gpuenv/archive/zip_entry.hpp"

namespace gpuenv::archive {

/// Returns a part of a record. Throws when `bytes` ends first.
std::string_view slice(std::string_view bytes, std::size_t at, std::size_t length);
/// Reads a little-endian number of `width` bytes. Throws when `bytes` ends first.
std::uint64_t number(std::string_view bytes, std::size_t at, std::size_t width);
/// Takes the sizes and the offset that do not fit into 32 bits from the Zip64 extra field, whose id is 1. Returns
/// whether there is such a field.
bool apply_zip64(ZipEntry& entry, std::string_view extra);

}  // namespace gpuenv::archive
