// How the modules below `cli` tell the user what is going on, without printing anything.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gpuenv {

struct FileProgress {
  enum class Stage { waiting, downloading, unpacking, done };

  std::string name;
  std::uint64_t size = 0;  // 0 when unknown
  std::uint64_t downloaded = 0;
  std::uint64_t unpacked = 0;  // how much of the download the unpacker has consumed
  Stage stage = Stage::waiting;
};

/// Called from the command's own thread only.
class Reporter {
 public:
  virtual ~Reporter() = default;

  virtual void note(const std::string& message) = 0;
  virtual void warn(const std::string& message) = 0;
  /// The state of one batch of downloads, several times a second, until `end_progress`.
  virtual void progress(const std::vector<FileProgress>& files) = 0;
  virtual void end_progress() = 0;
};

}  // namespace gpuenv
