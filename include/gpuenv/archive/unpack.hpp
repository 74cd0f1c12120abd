// Unpacks archives from anywhere without trusting them: nothing is written outside the destination,
// no link is ever followed, and only directories, files and links are made. Files come out read-only.
// A damaged or hostile archive is Failure::download.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "gpuenv/os/file.hpp"

namespace gpuenv::archive {

enum class Format {
  tar,  // plain or compressed
  zip,
  zip_of_tars,  // the *.tar.zst members of a zip, unpacked over each other
};

struct Member {
  enum class Type : char { file = 'f', program = 'x', link = 'l', directory = 'd' };

  std::string path;
  Type type = Type::file;
  std::uint64_t size = 0;  // of files and programs

  [[nodiscard]] bool is_file() const { return type == Type::file || type == Type::program; }
};

/// An archive that may still be arriving.
struct Source {
  /// Waits for bytes at an offset; returns 0 at the end.
  std::function<std::size_t(std::uint64_t, std::span<char>)> read;
  /// Waits for the end, and gives the size.
  std::function<std::uint64_t()> size;

  /// Borrows `file`.
  static Source of(const os::File& file);
  /// Exactly these bytes.
  [[nodiscard]] std::string read_exactly(std::uint64_t offset, std::size_t length) const;
};

/// Reads from front to back, so the work overlaps the arrival. `destination` must not exist.
/// Returns what was made, sorted by path; of directories, only those that the archive lists.
std::vector<Member> unpack(const Source& source, Format format, const fs::path& destination);

/// The same for a tar, but only the members whose path `wanted` accepts.
using Filter = std::function<bool(std::string_view)>;
std::vector<Member> unpack_some(const Source& tar, const Filter& wanted, const fs::path& destination);

/// The tar inside a self-extracting script, which does not run.
Source makeself_payload(const Source& source);

/// Whole zstd frames, which need not state their size.
std::string decompress_zstd(std::string_view bytes, std::uint64_t size_limit);

}  // namespace gpuenv::archive
