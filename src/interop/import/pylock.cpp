#include "import/pylock.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/manifest/standard_sources.hpp"
#include "import/locked_packages.hpp"

namespace gpuenv::interop {
namespace {

/// The markers of this format may test the sets `extras` and `dependency_groups`, which are filled in here.
std::optional<python::Marker> read_package_marker(const Value& marker, const Strings& groups) {
  const std::string text = replace_all(marker.text_or(""), " in extras", " in ''");
  return read_marker(marker, replace_all(text, " in dependency_groups", " in '" + join(groups, " ") + "'"));
}

DirectLocation read_location(const Value& table) {
  if (const Value& vcs = table["vcs"]; vcs.present()) {
    if (vcs.required("type").text() != "git") throw vcs["type"].error("gpuenv installs only from git repositories");
    return {.git = vcs.required("url").text(),
            .ref = vcs.required("commit-id").text(),
            .subdirectory = vcs["subdirectory"].text_or("")};
  }
  return DirectLocation::read(table["directory"].present() ? table["directory"] : table["archive"]);
}

std::vector<Value> files_of(const Value& table) {
  std::vector<Value> files(table["wheels"].items().begin(), table["wheels"].items().end());
  if (table["sdist"].present()) files.push_back(table["sdist"]);
  return files;
}

/// Returns the host of a package's files, which is empty for local ones.
std::string host_of(const std::vector<Value>& files) {
  return files.empty() ? "" : std::string(cut(cut(files.front()["url"].text_or(""), "://").second, "/").first);
}

/// pip records no index, so a package that lies elsewhere than most others may be a private one.
void locate_by_files(const std::vector<Value>& files, const std::string& usual_host, LockedPackage& package,
                     DependencyFile& declared) {
  if (files.empty() || (!usual_host.empty() && host_of(files) == usual_host) ||
      manifest::is_framework_index(files.front()["url"].text_or(""))) {
    return;
  }
  if (files.size() == 1) {
    package.location = DirectLocation::read(files.front());
    return;
  }
  declared.warnings.push_back(
      fmt::format("{} is taken from PyPI, although the lockfile has its files elsewhere", package.name));
  declared.dropped.push_back(fmt::format(
      "the files of {}: they name no index, so it comes from PyPI unless you give it a source", package.name));
}

}  // namespace

void read_pylock(const fs::path& file, DependencyFile& declared) {
  const Document document = Document::read_toml(file);
  const Value& root = document.root;
  if (cut(root.required("lock-version").text(), ".").first != "1") {
    throw root["lock-version"].error("gpuenv reads only version 1 of pylock.toml");
  }
  const bool has_project = read_project_beside(file, declared).has_value();
  ForeignLockfile lockfile{.python = root["requires-python"].text_or("")};
  require_python(document.at(root["requires-python"], lockfile.python), declared);

  std::map<std::string, std::size_t> hosts{{"", 0}};
  for (const Value& table : root.required("packages").items()) {
    if (const std::string host = host_of(files_of(table)); !host.empty()) ++hosts[host];
  }
  const std::string usual = std::ranges::max_element(hosts, {}, [](const auto& each) { return each.second; })->first;
  for (const Value& table : root["packages"].items()) {
    LockedPackage& package = lockfile.packages.emplace_back(locked_package(document, table));
    package.marker = read_package_marker(table["marker"], root["default-groups"].texts());
    package.location = read_location(table);
    package.index = table["index"].text_or("");
    if (package.index.empty() && package.location.empty()) locate_by_files(files_of(table), usual, package, declared);
  }
  if (!usual.empty() && std::ranges::all_of(lockfile.packages, [](const auto& each) { return each.index.empty(); })) {
    declared.guessed.push_back("that the files on " + usual + " are those of PyPI");
  }
  settle_default_index(lockfile, file, has_project, declared);
  add_locked_packages(lockfile, file, declared);
}

}  // namespace gpuenv::interop
