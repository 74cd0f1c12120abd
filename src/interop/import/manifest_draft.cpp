#include "import/manifest_draft.hpp"

#include <algorithm>

namespace gpuenv::interop {

bool PackageLists::uses_source(const std::string& source) const {
  return std::ranges::any_of(pip, [&](const std::string& line) { return os::lookup(pip_sources, line) == source; }) ||
         std::ranges::any_of(conda, [&](const std::string& line) { return line.starts_with(source + "::"); });
}

const GroupDraft* ManifestDraft::group(const std::string& group_name) const {
  const auto found = std::ranges::find(groups, group_name, &GroupDraft::name);
  return found == groups.end() ? nullptr : &*found;
}

Strings ManifestDraft::with_included(Strings names) const {
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (const std::string& included : group(names[i])->includes) {
      if (!contains(names, included)) names.push_back(included);
    }
  }
  return names;
}

Strings ManifestDraft::unused_groups() const {
  Strings used = default_groups;
  for (const EnvironmentDraft& each : environments) used.insert(used.end(), each.groups.begin(), each.groups.end());
  used = with_included(std::move(used));
  Strings unused;
  for (const GroupDraft& each : groups) {
    if (!contains(used, each.name)) unused.push_back(each.name);
  }
  return unused;
}

std::string ManifestDraft::example_group() const {
  const Strings unused = unused_groups();
  for (const char* usual : {"test", "tests", "dev"}) {
    if (contains(unused, usual)) return usual;
  }
  return unused.empty() ? "" : unused.front();
}

}  // namespace gpuenv::interop
