#include "gpuenv/prefix/link_mode.hpp"

namespace gpuenv::prefix {

std::optional<LinkMode> parse_link_mode(std::string_view name) {
  if (name == "auto") return LinkMode::automatic;
  if (name == "hardlink") return LinkMode::hardlink;
  return name == "copy" ? std::optional(LinkMode::copy) : std::nullopt;
}

}  // namespace gpuenv::prefix
