#include "gpuenv/base/platform.hpp"

namespace gpuenv {

Strings platform_names() {
  return {"linux-64", "linux-aarch64", "win-64"};
}

std::optional<Platform> parse_platform(std::string_view name) {
  const Strings names = platform_names();
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == lower(name)) return static_cast<Platform>(i);
  }
  return std::nullopt;
}

std::string to_string(Platform platform) {
  return platform_names().at(static_cast<std::size_t>(platform));
}

std::string processor_of(Platform platform) {
  return platform == Platform::linux_aarch64 ? "aarch64" : "x86_64";
}

}  // namespace gpuenv
