// Every module reports a failure by throwing `Error`, and only `cli` prints it.
#pragma once

#include <exception>
#include <string>
#include <vector>

#include "gpuenv/base/cause.hpp"

namespace gpuenv {

/// The kind of a failure. Each value is the exit code that the command line gives for it.
enum class Failure {
  other = 1,
  input = 2,
  no_solution = 3,
  download = 4,
  stale_lock = 5,
  verification = 6,
  no_gpu = 7,
  cannot_prepare = 125,
  cannot_execute = 126,
  command_not_found = 127,
  interrupted = 130,
};

/// A position in a file that a person can edit.
struct Location {
  std::string file;
  int line = 0;         // Lines count from 1, and 0 means the whole file.
  std::string excerpt;  // This is the text of that line.

  /// Returns "file:line", or only the file's name when there is no line.
  [[nodiscard]] std::string str() const;
};

/// A message for the user, together with the exit code, the location, the details and the hints that go with it.
class Error : public std::exception {
 public:
  Error(Failure failure, std::string message);

  // Each of these returns an amended copy, so that they can be chained in a throw expression.

  [[nodiscard]] Error at(Location location) const;
  /// Adds a suggestion of what to do. An empty hint is dropped.
  [[nodiscard]] Error with_hint(std::string hint) const;
  [[nodiscard]] Error with_details(const std::vector<std::string>& lines) const;
  [[nodiscard]] Error with_cause(Cause cause) const;
  /// Changes the message to "<activity>: <message>". An interrupt is left as it is.
  [[nodiscard]] Error within(const std::string& activity) const;
  /// Changes the kind of the failure. An interrupt is left as it is.
  [[nodiscard]] Error as(Failure failure) const;
  /// Names the source whose download failed, so that a caller can try that source's next mirror.
  [[nodiscard]] Error from_source(std::string source) const;

  [[nodiscard]] const char* what() const noexcept override { return message_.c_str(); }
  [[nodiscard]] Failure failure() const { return failure_; }
  [[nodiscard]] const Location& location() const { return location_; }
  [[nodiscard]] const std::vector<std::string>& details() const { return details_; }
  [[nodiscard]] const std::vector<std::string>& hints() const { return hints_; }
  [[nodiscard]] Cause cause() const { return cause_; }
  [[nodiscard]] const std::string& source() const { return source_; }

 private:
  Failure failure_;
  std::string message_;
  Location location_;
  std::vector<std::string> details_;
  std::vector<std::string> hints_;
  Cause cause_ = Cause::none;
  std::string source_;
};

}  // namespace gpuenv
