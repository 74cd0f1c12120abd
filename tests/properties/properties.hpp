// What must hold of each parser that gpuenv has of its own, for any bytes. The seeded test and the fuzzer share it.
#pragma once

#include <string_view>
#include <vector>

#include "gpuenv/base/text.hpp"

namespace gpuenv::testing {

struct Property {
  std::string name;
  Strings examples;  // valid ones, to mutate
  /// Throws std::logic_error when the property does not hold. Returns whether the parser took the input.
  bool (*check)(std::string_view input);
};

std::vector<Property> properties();

}  // namespace gpuenv::testing
