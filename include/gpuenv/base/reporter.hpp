// The modules below `cli` print nothing. They tell the user what is going on through a `Reporter`.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gpuenv {

struct FileProgress {
  enum class Stage { waiting, downloading, unpacking, done };

  std::string name;
  std::uint64_t size = 0;  // The size is 0 when it is unknown.
  std::uint64_t downloaded = 0;
  std::uint64_t unpacked = 0;  // This counts the downloaded bytes that the unpacker has consumed.
  Stage stage = Stage::waiting;
};

/// A reporter need not be thread-safe, because only the command's own thread may call it.
class Reporter {
 public:
  virtual ~Reporter() = default;

  virtual void note(const std::string& message) = 0;
  virtual void warn(const std::string& message) = 0;
  /// Shows the state of one batch of downloads. It is called several times a second until `end_progress`.
  virtual void progress(const std::vector<FileProgress>& files) = 0;
  virtual void end_progress() = 0;
};

}  // namespace gpuenv
