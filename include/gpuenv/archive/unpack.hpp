// Unpacks archives without trusting them. Nothing is written outside the destination, no symlink is ever followed, and
// only directories, files and links are made. The files are read-only. A damaged or hostile archive throws
// Failure::download.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "gpuenv/archive/member.hpp"
#include "gpuenv/archive/source.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::archive {

enum class Format {
  tar,  // A tar may be plain or compressed.
  zip,
  zip_of_tars,  // This is conda's format, a zip whose *.tar.zst members are unpacked over each other.
};

/// Unpacks into `destination`, which must not exist. It reads from front to back, so that unpacking overlaps the
/// download. Returns the members sorted by path, with only those directories that the archive itself lists.
std::vector<Member> unpack(const Source& source, Format format, const fs::path& destination);

using Filter = std::function<bool(std::string_view)>;
/// Does the same for a tar, but only for the members whose path `wanted` accepts.
std::vector<Member> unpack_some(const Source& tar, const Filter& wanted, const fs::path& destination);

}  // namespace gpuenv::archive
