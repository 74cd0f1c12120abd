#include "gpuenv/gpu/host.hpp"

#include <fmt/core.h>

namespace gpuenv::gpu {

std::optional<Capability> Capability::parse(std::string_view text) {
  std::string dotted(trim(text));
  if (dotted.starts_with("sm_") && dotted.size() > 4) {
    dotted = dotted.substr(3, dotted.size() - 4) + "." + dotted.back();
  }
  const auto version = Dotted::parse(dotted);
  if (!version || version->size() != 2 || version->part(0) > 99 || version->part(1) > 9) return std::nullopt;
  return Capability{static_cast<int>(version->part(0)), static_cast<int>(version->part(1))};
}

std::string Capability::str() const {
  return fmt::format("{}.{}", major, minor);
}

std::string Gpu::str() const {
  if (!capability) return name;
  return name.empty() ? "GPU of capability " + capability->str() : fmt::format("{} ({})", name, capability->str());
}

}  // namespace gpuenv::gpu
