#pragma once

#include "command.hpp"

namespace gpuenv::cli {

/// Prints the man page, which is made from the commands' own descriptions.
void print_man_page(const std::vector<Command>& commands);

}  // namespace gpuenv::cli
