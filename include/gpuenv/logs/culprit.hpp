#pragma once

#include <string>

namespace gpuenv::logs {

/// Says how a culprit's version is wrong for the broken package.
enum class Age { unknown, too_new, too_old };

/// A `Culprit` is a package against which the code of another has failed.
struct Culprit {
  std::string package;  // This is a package's name, or "python".
  Age age = Age::unknown;
  std::string bound;  // If the error tells which versions do not fail so, this is their specifier, such as "<2".
};

}  // namespace gpuenv::logs
