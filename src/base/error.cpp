#include "gpuenv/base/error.hpp"

namespace gpuenv {

std::string Location::str() const {
  return line > 0 ? file + ":" + std::to_string(line) : file;
}

Error::Error(Failure failure, std::string message) : failure_(failure), message_(std::move(message)) {}

Error Error::at(Location location) const {
  Error copy = *this;
  copy.location_ = std::move(location);
  return copy;
}

Error Error::with_hint(std::string hint) const {
  Error copy = *this;
  if (!hint.empty()) copy.hints_.push_back(std::move(hint));
  return copy;
}

Error Error::with_details(const std::vector<std::string>& lines) const {
  Error copy = *this;
  copy.details_.insert(copy.details_.end(), lines.begin(), lines.end());
  return copy;
}

Error Error::with_cause(Cause cause) const {
  Error copy = *this;
  copy.cause_ = cause;
  return copy;
}

Error Error::within(const std::string& activity) const {
  Error copy = *this;
  if (failure_ != Failure::interrupted) copy.message_ = activity + ": " + message_;
  return copy;
}

Error Error::from_source(std::string source) const {
  Error copy = *this;
  copy.source_ = std::move(source);
  return copy;
}

Error Error::as(Failure failure) const {
  Error copy = *this;
  if (failure_ != Failure::interrupted) copy.failure_ = failure;
  return copy;
}

}  // namespace gpuenv
