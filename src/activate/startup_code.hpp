#pragma once

#include <optional>
#include <string_view>

namespace gpuenv::activate {

/// The ways in which shells start. `posix` stands for the shells that read the file which ENV names.
enum class Startup { bash, zsh, posix, fish, tcsh, powershell };
/// Recognises a shell by the name of its program.
std::optional<Startup> startup_of(std::string_view name);

/// Returns the code that takes the steps which subshell.hpp describes.
std::string_view startup_code(Startup startup);

}  // namespace gpuenv::activate
