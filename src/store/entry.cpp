#include "gpuenv/store/entry.hpp"

#include <algorithm>

namespace gpuenv::store {

const archive::Member* Entry::find(std::string_view path) const {
  const auto found =
      std::lower_bound(members.begin(), members.end(), path,
                       [](const archive::Member& member, std::string_view wanted) { return member.path < wanted; });
  return found != members.end() && found->path == path ? &*found : nullptr;
}

Strings Entry::paths() const {
  Strings paths;
  for (const archive::Member& member : members) paths.push_back(member.path);
  return paths;
}

}  // namespace gpuenv::store
