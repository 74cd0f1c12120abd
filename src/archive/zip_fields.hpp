// What a zip's directory and its members' own headers share.
#pragma once

#include "gpuenv/archive/zip_directory.hpp"

namespace gpuenv::archive {

/// Little-endian. Throws when `bytes` ends first.
std::uint64_t number(std::string_view bytes, std::size_t at, std::size_t width);
/// Sizes and offset that do not fit 32 bits stand in the extra field with id 1. Returns whether there is one.
bool apply_zip64(ZipEntry& entry, std::string_view extra);

}  // namespace gpuenv::archive
