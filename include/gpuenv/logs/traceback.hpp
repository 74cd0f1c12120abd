// Finds Python's tracebacks in a log, including chained ones and those whose lines a launcher has prefixed.
#pragma once

#include <string>
#include <vector>

#include "gpuenv/base/text.hpp"

namespace gpuenv::logs {

struct Frame {
  std::string file;
  std::string function;
  std::string code;  // This is the source that was running, on one line.
};

struct Exception {
  std::vector<Frame> frames;  // The innermost frame comes last. A quoted error may have none.
  std::string line;           // This has the exception's type and the first line of its message.
  std::uint64_t line_number = 0;
  Strings more;        // These lines follow it, and may belong to the message.
  bool wraps = false;  // It was raised `from` the exception before it, and not merely while that was handled.
};

/// A chain of exceptions, in the order in which they were raised.
using Traceback = std::vector<Exception>;

/// Takes a log line by line, in bounded memory.
class TracebackReader {
 public:
  void read(std::string_view line, std::uint64_t number);
  /// Returns the tracebacks in the log's order, without repeats. Of very many, it keeps the first ones and the last.
  std::vector<Traceback> finish();

 private:
  enum class State { outside, frames, message, linked };

  bool read_frame(std::string_view line);
  void read_in_frames(std::string_view line, std::uint64_t number);
  void begin_exception();
  void end_traceback();
  [[nodiscard]] std::string_view without_prefix(std::string_view line) const;

  std::vector<Traceback> found_;
  Traceback current_;
  State state_ = State::outside;
  bool wraps_ = false;
  std::size_t prefix_ = 0;  // Each line of the traceback begins with this many other characters, such as "[rank0]: ".
  std::size_t since_frame_ = 0;
};

}  // namespace gpuenv::logs
