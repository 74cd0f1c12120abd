#include "import/project_layout.hpp"

#include <algorithm>

#include "gpuenv/os/file_status.hpp"
#include "gpuenv/recipe/internal_table.hpp"

namespace gpuenv::interop {
namespace {

struct Layout {
  Strings preferred;
  recipe::NamePatterns likely;
  recipe::NamePatterns unlikely;
  Strings directories;
};

const Layout& layout() {
  static const Layout read = [] {
    const Value table = recipe::internal_table("import");
    const Value& files = table.required("files");
    return Layout{words(files["preferred"].text()), recipe::NamePatterns(files["likely"]),
                  recipe::NamePatterns(files["unlikely"]), words(files["directories"].text())};
  }();
  return read;
}

}  // namespace

std::optional<std::tuple<bool, std::size_t, bool>> rank_of(const fs::path& file) {
  const std::string name = lower(file.filename().string());
  const Strings& patterns = layout().preferred;
  const auto found = std::ranges::find_if(patterns, [&](const std::string& each) { return glob_matches(each, name); });
  if (found == patterns.end() || name.starts_with('.')) return std::nullopt;
  return std::tuple(layout().unlikely.match(name), static_cast<std::size_t>(found - patterns.begin()),
                    !layout().likely.match(name));
}

std::vector<fs::path> subdirectories_for_files(const fs::path& directory) {
  std::vector<fs::path> directories;
  for (const std::string& name : layout().directories) directories.push_back(directory / name);
  return directories;
}

fs::path project_directory_of(const fs::path& file) {
  const fs::path directory = fs::absolute(file).lexically_normal().parent_path();
  const bool is_aside = contains(layout().directories, directory.filename().string()) &&
                        !os::status_of(directory / ".git") && os::status_of(directory.parent_path() / ".git");
  return is_aside ? directory.parent_path() : directory;
}

fs::path python_version_file_of(const fs::path& file) {
  const fs::path beside = file.parent_path() / ".python-version";
  return os::status_of(beside) ? beside : project_directory_of(file) / beside.filename();
}

}  // namespace gpuenv::interop
