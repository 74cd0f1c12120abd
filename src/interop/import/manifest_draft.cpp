#include "import/manifest_draft.hpp"

#include <fmt/core.h>

#include "gpuenv/manifest/edit.hpp"
#include "gpuenv/resolve/plan.hpp"

namespace gpuenv::interop {
namespace {

using manifest::scalar;

std::string text_of(const ManifestDraft& draft, const Strings& components) {
  std::string text = "# Imported from " + scalar(draft.file) + "\n";
  const auto add_list = [&](const char* key, const Strings& items) {
    if (!items.empty()) text += fmt::format("{}:\n", key);
    for (const std::string& item : items) text += "  - " + scalar(item) + "\n";
  };
  const auto add_map = [&](const char* key, const TextMap& entries) {
    if (!entries.empty()) text += fmt::format("{}:\n", key);
    for (const auto& [name, value] : entries) text += fmt::format("  {}: {}\n", scalar(name), scalar(value));
  };
  if (!draft.name.empty()) text += "name: " + draft.name + "\n";
  if (draft.frameworks.size() == 1) text += "framework: " + scalar(draft.frameworks.front()) + "\n";
  if (draft.frameworks.size() > 1) add_list("framework", draft.frameworks);
  Strings version_keys{"python"};
  version_keys.insert(version_keys.end(), components.begin(), components.end());
  for (const std::string& key : version_keys) {
    if (!draft.versions.contains(key)) continue;
    const std::string& version = draft.versions.at(key);
    text += fmt::format("{}: {}\n", key, !version.empty() ? scalar(version) : key == "python" ? "3" : "true");
  }
  if (draft.full_toolkit) text += "toolkit: full\n";
  if (!draft.as_of.empty()) text += "as-of: " + draft.as_of + "\n";
  if (!draft.pip.empty()) text += "pip:\n";
  for (const std::string& item : draft.pip) {
    const auto source = draft.pip_sources.find(item);
    text += source == draft.pip_sources.end()
                ? "  - " + scalar(item) + "\n"
                : fmt::format("  - {{name: {}, source: {}}}\n", scalar(item), source->second);
  }
  add_list("conda", draft.conda);
  add_list("constraints", draft.constraints);
  add_list("overrides", draft.overrides);
  add_map("sources", draft.sources);
  add_list("indexes", draft.indexes);
  add_map("env", draft.env);
  return text;
}

/// Plans a manifest for Linux, and returns the conflict that the recipes find in it, or an empty string.
std::string conflict_in(const std::string& text, const fs::path& directory) {
  const auto parsed = manifest::parse_manifest(parse_yaml(text, "the imported manifest"), directory / "gpuenv.yaml");
  const resolve::Plan plan =
      resolve::plan(parsed, {"", {Platform::linux_64, manifest::default_glibc()}, parsed.requirements});
  return !plan.conflict                     ? ""
         : plan.conflict->details().empty() ? plan.conflict->what()
                                            : plan.conflict->details().back();
}

}  // namespace

std::string any_patch_of(const std::string& name, const std::string& version) {
  const Strings parts = split(version, '.');
  return fmt::format("any {} {}.{} for {}, since channels differ in their patch releases", name, parts.at(0),
                     parts.at(1), version);
}

void write_manifest(ManifestDraft draft, const Strings& components, const fs::path& directory, ImportResult& result) {
  if (!manifest::is_valid_name(draft.name) || draft.name == "base") {
    if (!draft.name.empty()) {
      result.dropped.push_back("the name " + draft.name + ": the directory's name serves instead");
    }
    draft.name.clear();
  }
  for (auto& [name, version] : draft.versions) {
    const Strings parts = split(version, '.');
    if (parts.size() <= 2 || !NumericVersion::parse(version)) continue;
    result.guessed.push_back(any_patch_of(name, version));
    version = parts[0] + "." + parts[1];
  }
  // conda builds the frameworks against other libraries than their wheels use, so the file's versions may not fit. If
  // so, the components other than CUDA are left out first, and CUDA only if that is not enough.
  result.unfitted = text_of(draft, components);
  const std::string reason = conflict_in(result.unfitted, directory);
  Strings all_but_cuda = components;
  std::erase(all_but_cuda, "cuda");
  for (const Strings& left_out : {all_but_cuda, components}) {
    if (reason.empty()) break;
    ManifestDraft looser = draft;
    std::erase_if(looser.versions, [&](const auto& entry) { return contains(left_out, entry.first); });
    if (looser.versions.size() == draft.versions.size() ||
        !conflict_in(text_of(looser, components), directory).empty()) {
      continue;
    }
    for (const auto& [name, version] : draft.versions) {
      if (contains(left_out, name)) {
        result.dropped.push_back(fmt::format("{} {}: the framework's wheel is built for another stack", name, version));
      }
    }
    result.manifest = text_of(looser, components);
    return;
  }
  if (!reason.empty()) {
    result.guessed.emplace_back("these versions stay although they do not fit together; 'gpuenv plan' says why");
  }
  result.manifest = result.unfitted;
}

}  // namespace gpuenv::interop
