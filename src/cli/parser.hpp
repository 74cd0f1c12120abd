#pragma once

#include "command.hpp"

namespace gpuenv::cli {

/// Returns nothing if help was asked for, after printing it. Bad usage throws Failure::input.
std::optional<Arguments> parse_arguments(const Command& command, Strings words);

}  // namespace gpuenv::cli
