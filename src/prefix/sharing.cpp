#include "sharing.hpp"

#include "gpuenv/base/error.hpp"
#include "gpuenv/os/files.hpp"

namespace gpuenv::prefix {

Sharing sharing_under(const os::Environment& environment) {
  const std::string mode = os::lookup(environment, "GPUENV_LINK");
  if (mode == "hardlink") return Sharing::all;
  if (mode == "copy") return Sharing::none;
  if (mode.empty() || mode == "auto") return os::overrides_permissions() ? Sharing::binaries : Sharing::all;
  throw Error(Failure::input, "GPUENV_LINK takes auto, hardlink or copy, not '" + mode + "'");
}

bool needs_own_copy(Sharing sharing, const archive::Member& member) {
  if (sharing != Sharing::binaries) return sharing == Sharing::none;
  constexpr std::uint64_t largest_source_file = 1U << 20U;
  const std::string& path = member.path;
  if (path.ends_with(".py")) return true;
  return member.size <= largest_source_file && !path.ends_with(".pyc") && !path.ends_with(".a") &&
         !path.ends_with(".so") && !contains(path, ".so.");
}

}  // namespace gpuenv::prefix
