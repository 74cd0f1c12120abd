// Reads an error log, and names the causes that it shows, by the messages that the recipes list and by what its
// Python tracebacks blame.
#pragma once

#include <functional>
#include <span>

#include "gpuenv/logs/installed.hpp"
#include "gpuenv/recipe/index.hpp"

namespace gpuenv::logs {

struct Finding {
  std::string cause;              // The cause is "none" for a message that looks alarming but is harmless.
  std::string line;               // This is the first line that shows the cause.
  std::uint64_t line_number = 0;  // Lines count from 1, and 0 means that the number is unknown.
  std::string meaning;
  std::string fix;
};

struct Explanation {
  std::vector<Finding> findings;  // The likeliest finding comes first.
  std::string left_out;           // For a very large log, this says which part was not read. Otherwise it is empty.
};

/// Explains a log's text. If `host` has a driver or a GPU, its driver and first GPU override those that the log names.
/// `installed` and `used_modules` are as for `blame_traceback`.
std::vector<Finding> explain(std::string_view log, const recipe::RecipeIndex& recipes,
                             const nvidia::TargetHost& host = {}, const Installed& installed = {},
                             const Strings& used_modules = {});
/// Does the same for a file or a pipe, in constant memory. A program or an archive throws Failure::input.
Explanation explain_file(os::File& file, const recipe::RecipeIndex& recipes, const nvidia::TargetHost& host);

}  // namespace gpuenv::logs
