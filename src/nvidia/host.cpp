#include "gpuenv/nvidia/host.hpp"

#include <fmt/core.h>

namespace gpuenv::nvidia {

std::optional<Capability> Capability::parse(std::string_view text) {
  std::string dotted(trim(text));
  if (dotted.starts_with("sm_") && dotted.size() > 4) {
    dotted = dotted.substr(3, dotted.size() - 4) + "." + dotted.back();
  }
  const auto version = NumericVersion::parse(dotted);
  if (!version || version->size() != 2 || version->part(0) > 99 || version->part(1) > 9) return std::nullopt;
  return Capability{static_cast<int>(version->part(0)), static_cast<int>(version->part(1))};
}

std::string Capability::str() const {
  return fmt::format("{}.{}", major, minor);
}

bool is_jetson(Capability capability) {
  const int number = capability.number();
  return number == 53 || number == 62 || number == 72 || number == 87;
}

std::string Gpu::str() const {
  if (!capability) return name;
  return name.empty() ? "GPU of capability " + capability->str() : fmt::format("{} ({})", name, capability->str());
}

}  // namespace gpuenv::nvidia
