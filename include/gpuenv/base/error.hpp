// The one error family. Every module throws it; only `cli` prints it.
#pragma once

#include <exception>
#include <string>
#include <vector>

#include "gpuenv/base/cause.hpp"

namespace gpuenv {

/// What went wrong. Each value is the exit code that the command line gives for it.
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

/// A place in a file that a person can edit.
struct Location {
  std::string file;
  int line = 0;         // from 1; 0 when the whole file is meant
  std::string excerpt;  // the text of that line

  [[nodiscard]] std::string str() const;
};

class Error : public std::exception {
 public:
  Error(Failure failure, std::string message);

  /// Each of these returns an amended copy, so that they chain in a throw expression.
  [[nodiscard]] Error at(Location location) const;
  [[nodiscard]] Error with_hint(std::string hint) const;  // an empty hint is dropped
  [[nodiscard]] Error with_details(const std::vector<std::string>& lines) const;
  [[nodiscard]] Error with_cause(Cause cause) const;
  [[nodiscard]] Error within(const std::string& activity) const;  // "<activity>: <message>"
  [[nodiscard]] Error as(Failure failure) const;
  [[nodiscard]] Error from_source(std::string source) const;  // another of its addresses may do better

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
