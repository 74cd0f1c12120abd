#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "gpuenv/base/text.hpp"

namespace gpuenv {

/// An operating system and a processor, named as conda names its subdirs.
enum class Platform { linux_64, linux_aarch64, win_64 };

std::optional<Platform> parse_platform(std::string_view name);
std::string to_string(Platform platform);
Strings platform_names();

constexpr bool is_linux(Platform platform) {
  return platform != Platform::win_64;
}
/// Returns "x86_64" or "aarch64".
std::string processor_of(Platform platform);

}  // namespace gpuenv
