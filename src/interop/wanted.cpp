#include "wanted.hpp"

#include <fmt/core.h>

#include "gpuenv/manifest/edit.hpp"
#include "gpuenv/resolve/plan.hpp"

namespace gpuenv::interop {
namespace {

using manifest::scalar;

std::string text_of(const Wanted& wanted, const Imported& result) {
  std::string text = "# Imported from " + scalar(wanted.file) + "\n";
  const auto add_list = [&](const char* key, const Strings& items) {
    if (!items.empty()) text += fmt::format("{}:\n", key);
    for (const std::string& item : items) text += "  - " + scalar(item) + "\n";
  };
  const auto add_map = [&](const char* key, const TextMap& entries) {
    if (!entries.empty()) text += fmt::format("{}:\n", key);
    for (const auto& [name, value] : entries) text += fmt::format("  {}: {}\n", scalar(name), scalar(value));
  };
  if (!wanted.name.empty()) text += "name: " + wanted.name + "\n";
  Strings frameworks;
  for (const auto& [name, version] : result.frameworks) {
    const std::string extras = wanted.extras.contains(name) ? wanted.extras.at(name) : "";
    frameworks.emplace_back(trim(fmt::format("{}{} {}", name, extras, version)));
  }
  if (frameworks.size() == 1) text += "framework: " + scalar(frameworks.front()) + "\n";
  if (frameworks.size() > 1) add_list("framework", frameworks);
  for (const std::string key : {"python", "cuda", "cudnn", "nccl"}) {
    if (!wanted.versions.contains(key)) continue;
    const std::string& version = wanted.versions.at(key);
    text += fmt::format("{}: {}\n", key, !version.empty() ? scalar(version) : key == "python" ? "3" : "true");
  }
  if (wanted.full_toolkit) text += "toolkit: full\n";
  if (!wanted.pip.empty()) text += "pip:\n";
  for (const std::string& item : wanted.pip) {
    const auto source = wanted.pip_sources.find(item);
    text += source == wanted.pip_sources.end()
                ? "  - " + scalar(item) + "\n"
                : fmt::format("  - {{name: {}, source: {}}}\n", scalar(item), source->second);
  }
  add_list("conda", wanted.conda);
  add_map("sources", wanted.sources);
  add_list("indexes", wanted.indexes);
  add_map("env", wanted.env);
  return text;
}

/// Empty when the recipes know of nothing against it.
std::string objection(const Wanted& wanted, const Imported& result, const fs::path& directory) {
  const auto parsed =
      manifest::parse_manifest(parse_yaml(text_of(wanted, result), "the imported manifest"), directory / "gpuenv.yaml");
  const resolve::Plan plan =
      resolve::plan(parsed, {"", {Platform::linux_64, manifest::default_glibc()}, parsed.requirements});
  return !plan.conflict                     ? ""
         : plan.conflict->details().empty() ? plan.conflict->what()
                                            : plan.conflict->details().back();
}

}  // namespace

void write_manifest(Wanted wanted, const fs::path& directory, Imported& result) {
  if (!manifest::is_valid_name(wanted.name) || wanted.name == "base") {
    if (!wanted.name.empty()) {
      result.dropped.push_back("the name " + wanted.name + ": the folder's name serves instead");
    }
    wanted.name.clear();
  }
  for (auto& [name, version] : wanted.versions) {
    const Strings parts = split(version, '.');
    if (parts.size() <= 2 || !NumericVersion::parse(version)) continue;
    result.guessed.push_back(fmt::format("any {} {}.{} for {}, since channels differ in their patch releases", name,
                                         parts[0], parts[1], version));
    version = parts[0] + "." + parts[1];
  }
  // conda builds the frameworks against other libraries than their makers do.
  const std::string reason = objection(wanted, result, directory);
  for (const Strings& left_out : {Strings{"cudnn", "nccl"}, Strings{"cuda", "cudnn", "nccl"}}) {
    if (reason.empty()) break;
    Wanted looser = wanted;
    std::erase_if(looser.versions, [&](const auto& entry) { return contains(left_out, entry.first); });
    if (looser.versions.size() == wanted.versions.size() || !objection(looser, result, directory).empty()) continue;
    for (const auto& [name, version] : wanted.versions) {
      if (contains(left_out, name)) {
        result.dropped.push_back(fmt::format("{} {}: the framework's wheel is built for another stack", name, version));
      }
    }
    result.manifest = text_of(looser, result);
    return;
  }
  if (!reason.empty()) {
    result.guessed.emplace_back("these versions stay although they do not fit together; 'gpuenv plan' says why");
  }
  result.manifest = text_of(wanted, result);
}

}  // namespace gpuenv::interop
