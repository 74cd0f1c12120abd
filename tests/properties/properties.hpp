// The properties that each of gpuenv's own parsers must have for any input. The seeded test and the fuzzer share them.
#pragma once

#include <string_view>
#include <vector>

#include "gpuenv/base/text.hpp"

namespace gpuenv::testing {

struct Property {
  std::string name;
  Strings examples;  // These are valid inputs, which the tests mutate.
  /// Throws std::logic_error when the property does not hold. Returns whether the parser accepted the input.
  bool (*check)(std::string_view input);
};

std::vector<Property> properties();

}  // namespace gpuenv::testing
