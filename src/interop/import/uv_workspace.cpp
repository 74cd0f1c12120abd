#include "import/uv_workspace.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "gpuenv/os/files.hpp"

namespace gpuenv::interop {
namespace {

std::vector<fs::path> member_files(const TomlFile& root) {
  std::vector<fs::path> files;
  for (const Node pattern : items_of(root["tool.uv.workspace.members"])) {
    std::vector<fs::path> directories{root.file.parent_path()};
    for (const std::string& part : split(text_of(pattern), '/')) {
      if (part.empty() || part == ".") continue;
      for (const fs::path& parent : std::exchange(directories, {})) {
        for (const fs::path& child : os::list_if_readable(parent)) {
          if (glob_matches(part, child.filename().native())) directories.push_back(child);
        }
      }
    }
    for (const fs::path& directory : directories) {
      if (os::status_of(directory / "pyproject.toml")) files.push_back(directory / "pyproject.toml");
    }
  }
  return files;
}

/// Finds the root of the project's workspace. Like uv, it looks no further than the nearest pyproject.toml above.
std::optional<TomlFile> root_of(const TomlFile& project) {
  if (project["tool.uv.workspace"]) return project;
  for (fs::path directory = project.file.parent_path(); directory.has_relative_path();) {
    directory = directory.parent_path();
    if (!os::status_of(directory / "pyproject.toml")) continue;
    if (!contains(decode_text(os::try_read_file(directory / "pyproject.toml").value_or("")), "workspace")) break;
    TomlFile root = TomlFile::read(directory / "pyproject.toml");
    const std::vector<fs::path> members = member_files(root);
    if (std::find(members.begin(), members.end(), project.file) != members.end()) return root;
    break;
  }
  return std::nullopt;
}

}  // namespace

std::vector<TomlFile> workspace_of(const TomlFile& project) {
  const std::optional<TomlFile> root = root_of(project);
  if (!root) return {};
  std::vector<TomlFile> members{*root};
  for (const fs::path& file : member_files(*root)) members.push_back(TomlFile::read(file));
  return members;
}

}  // namespace gpuenv::interop
