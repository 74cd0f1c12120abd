#pragma once

#include <vector>

#include "gpuenv/os/files.hpp"

namespace gpuenv::prefix {

/// Files of one store entry that one thread puts into a prefix unchanged. The texts belong to the linker.
struct LinkBatch {
  struct File {
    std::string_view member;  // This is relative to the entry's root.
    std::string_view path;    // This is relative to the prefix.
    bool is_program = false;
    bool must_copy = false;
  };

  std::string entry_root;
  std::vector<File> files;
  std::uint64_t bytes = 0;  // This is the size of the files that must be copied.

  [[nodiscard]] bool has_room_for(const File& file) const;
  void put_into(const fs::path& prefix, os::FileSharer& sharer) const;
};

}  // namespace gpuenv::prefix
