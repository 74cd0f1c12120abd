#pragma once

#include <optional>

#include "gpuenv/os/temporary.hpp"

namespace gpuenv::fetch {

/// An open file beside `sibling`, which is removed when the object is destroyed.
class TemporaryFile {
 public:
  explicit TemporaryFile(const fs::path& sibling)
      : path_(os::staged_sibling(sibling)), file_(os::File::create(path_)) {}
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;

  ~TemporaryFile() {
    file_.reset();
    std::error_code ignored;
    fs::remove(path_, ignored);
  }

  os::File& file() { return file_.value(); }

 private:
  fs::path path_;
  std::optional<os::File> file_;
};

}  // namespace gpuenv::fetch
