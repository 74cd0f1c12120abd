#include "import/stack_fit.hpp"

#include <fmt/core.h>

#include "gpuenv/resolve/plan.hpp"
#include "import/manifest_text.hpp"
#include "import/package_rules.hpp"

namespace gpuenv::interop {

std::string any_patch_of(const std::string& name, const std::string& version) {
  const Strings parts = split(version, '.');
  return fmt::format("any {} {}.{} for {}, since channels differ in their patch releases", name, parts.at(0),
                     parts.at(1), version);
}

std::string conflict_in(const ManifestDraft& draft, const fs::path& directory, const std::string& environment) {
  const manifest::Manifest parsed = manifest::in_environment(parse_draft(draft, directory), environment);
  const resolve::Plan plan =
      resolve::plan(parsed, {"", {Platform::linux_64, manifest::default_glibc()}, parsed.requirements});
  return !plan.conflict                     ? ""
         : plan.conflict->details().empty() ? plan.conflict->what()
                                            : plan.conflict->details().back();
}

void fit_stack(ManifestDraft& draft, const fs::path& directory, ImportResult& result) {
  TextMap& versions = draft.stack.versions;
  for (auto& [name, version] : versions) {
    const Strings parts = split(version, '.');
    if (parts.size() <= 2 || !NumericVersion::parse(version)) continue;
    result.guessed.push_back(any_patch_of(name, version));
    version = parts[0] + "." + parts[1];
  }
  result.unfitted = manifest_text(draft);
  if (conflict_in(draft, directory).empty()) return;
  // conda builds the frameworks against other libraries than their wheels use, so the file's versions may not fit. If
  // so, the components other than CUDA are left out first, and CUDA only if that is not enough.
  const Strings components = built_in_recipes().component_names();
  Strings all_but_cuda = components;
  std::erase(all_but_cuda, "cuda");
  for (const Strings& left_out : {all_but_cuda, components}) {
    ManifestDraft looser = draft;
    const auto is_left_out = [&](const auto& entry) { return contains(left_out, entry.first); };
    if (std::erase_if(looser.stack.versions, is_left_out) == 0 || !conflict_in(looser, directory).empty()) continue;
    for (const auto& [name, version] : versions) {
      if (contains(left_out, name)) {
        result.dropped.push_back(fmt::format("{} {}: the framework's wheel is built for another stack", name, version));
      }
    }
    versions = looser.stack.versions;
    return;
  }
  result.guessed.emplace_back("these versions stay although they do not fit together; 'gpuenv plan' says why");
}

}  // namespace gpuenv::interop
