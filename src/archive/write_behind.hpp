// Sends unpacked files to the disk while more are being written, so that the final sync has little left to do.
//
// A very large file is mostly GPU code, of which one machine reads little, so its middle is also taken out of the page
// cache. The same few pages are then used again, which is quicker than getting gigabytes of new ones, and evicts
// nobody's data. A slow disk has not written that part yet when it is asked, and so keeps it cached.
#pragma once

#include <memory>
#include <mutex>

#include "gpuenv/os/file.hpp"

namespace gpuenv::archive {

/// All of this is a hint to the system, so nothing here fails.
class WriteBehind {
 public:
  /// The files lie under `directory`, which must exist.
  explicit WriteBehind(const fs::path& directory);
  WriteBehind(WriteBehind&&) = default;
  WriteBehind& operator=(WriteBehind&&) = delete;
  ~WriteBehind() { stop(); }

  /// Notes that a file has grown by `added` bytes to `size`.
  void note_growth(os::File& file, const fs::path& path, std::uint64_t size, std::uint64_t added) const;
  void note_end(const fs::path& path, std::uint64_t size) const;
  /// Ensures that none of the paths is opened any more, since a symlink may be about to take its place.
  void stop();

 private:
  struct Permission {
    std::mutex mutex;
    bool is_withdrawn = false;
  };

  void start_writing(fs::path path, std::uint64_t size) const;

  bool is_local_;
  std::shared_ptr<Permission> permission_ = std::make_shared<Permission>();
};

}  // namespace gpuenv::archive
