#pragma once

#include "command.hpp"

namespace gpuenv::cli {

/// Prints the completions of the last of `words`, which are the words that follow "gpuenv".
void print_completions(const std::vector<Command>& commands, const Strings& words, const fs::path& home);

}  // namespace gpuenv::cli
