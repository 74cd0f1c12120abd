#pragma once

#include <cstdint>
#include <string>

namespace gpuenv::archive {

/// A file, symlink or directory of an archive. The store's index spells each type with its letter.
struct Member {
  enum class Type : char { file = 'f', program = 'x', link = 'l', directory = 'd' };

  std::string path;
  Type type = Type::file;
  std::uint64_t size = 0;  // Only files and programs have a size.

  [[nodiscard]] bool is_file() const { return type == Type::file || type == Type::program; }
};

}  // namespace gpuenv::archive
