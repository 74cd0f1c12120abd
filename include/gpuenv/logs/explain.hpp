// Reads an error log, and names the causes that it shows.
#pragma once

#include <functional>
#include <span>

#include "gpuenv/recipe/index.hpp"

namespace gpuenv::logs {

struct Finding {
  std::string cause;              // "none" for what looks alarming and is harmless
  std::string line;               // the first that shows it
  std::uint64_t line_number = 0;  // from 1; 0 when unknown
  std::string meaning;
  std::string fix;
};

struct Explanation {
  std::vector<Finding> findings;  // likeliest first
  std::string left_out;           // which part of a very large log was not read; else empty
};

/// The driver and the first GPU of `host`, where known, outrank those that the log names.
std::vector<Finding> explain(std::string_view log, const recipe::RecipeIndex& recipes,
                             const nvidia::TargetHost& host = {});
/// In constant memory. A program or an archive is Failure::input.
Explanation explain_file(os::File& file, const recipe::RecipeIndex& recipes, const nvidia::TargetHost& host);

}  // namespace gpuenv::logs
