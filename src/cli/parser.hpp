#pragma once

#include "command.hpp"

namespace gpuenv::cli {

/// Parses the words that follow the command's name. For --help it prints the help and returns nothing. Bad usage throws
/// Failure::input.
std::optional<Arguments> parse_arguments(const Command& command, Strings words);

}  // namespace gpuenv::cli
