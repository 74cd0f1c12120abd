#include "link_mode.hpp"

#include "gpuenv/base/error.hpp"
#include "gpuenv/os/files.hpp"

namespace gpuenv::prefix {

LinkMode sharing_under(const os::Environment& environment) {
  const std::string mode = os::lookup(environment, "GPUENV_LINK");
  if (mode == "hardlink") return LinkMode::all;
  if (mode == "copy") return LinkMode::none;
  if (mode.empty() || mode == "auto") return os::overrides_permissions() ? LinkMode::binaries : LinkMode::all;
  throw Error(Failure::input, "GPUENV_LINK takes auto, hardlink or copy, not '" + mode + "'");
}

bool needs_own_copy(LinkMode link_mode, const archive::Member& member) {
  if (link_mode != LinkMode::binaries) return link_mode == LinkMode::none;
  constexpr std::uint64_t largest_source_file = 1U << 20U;
  const std::string& path = member.path;
  if (path.ends_with(".py")) return true;
  return member.size <= largest_source_file && !path.ends_with(".pyc") && !path.ends_with(".a") &&
         !path.ends_with(".so") && !contains(path, ".so.");
}

}  // namespace gpuenv::prefix
