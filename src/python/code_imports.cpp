#include "gpuenv/python/code_imports.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "gpuenv/base/embedded.hpp"
#include "gpuenv/os/files.hpp"
#include "import_statements.hpp"

namespace gpuenv::python {

/// Returns recipes/internal/code-imports.yaml. The build generates the definition of this function.
EmbeddedFiles embedded_files();

namespace {

// These limits bound the time that a tree of data sets or of generated code can take.
constexpr std::size_t max_entries = 200'000;
constexpr std::size_t max_entries_without_code = 2'000;  // This holds for each directory.
constexpr std::uint64_t max_file_size = 2'000'000;
constexpr std::uint64_t max_total_size = 100'000'000;

struct Rules {
  Strings foreign;
  Strings environment_markers;
  Strings module_extensions;
  Strings peripheral;
  Strings standard_library;
};

const Rules& rules() {
  static const Rules all = [] {
    const EmbeddedFile& file = embedded_files().front();
    const Value table = parse_yaml(file.text, std::string(file.name));
    const auto list = [&](const char* key) { return words(table["code-imports"].required(key).text()); };
    return Rules{list("foreign"), list("environment-markers"), list("module-extensions"), list("peripheral"),
                 list("standard-library")};
  }();
  return all;
}

bool matches(const Strings& patterns, std::string_view name) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) { return glob_matches(pattern, name); });
}

struct Listing {
  std::set<std::string> modules;  // These are the names of files.
  std::set<std::string> directories;
  std::size_t entries = 0;
  bool is_environment = false;
};

/// It follows no symlink to a directory, since those lead to data sets, or in a circle.
Listing list_code(const fs::path& directory) {
  Listing listing;
  std::error_code failed;
  for (fs::directory_iterator entry(directory, failed), end; !failed && entry != end; entry.increment(failed)) {
    if (++listing.entries > (listing.modules.empty() ? max_entries_without_code : max_entries)) {
      return {.entries = listing.entries};
    }
    const std::string name = entry->path().filename().string();
    std::error_code ignored;
    if (contains(rules().environment_markers, name)) listing.is_environment = true;
    if (name.starts_with('.') || matches(rules().foreign, name)) continue;
    if (contains(rules().module_extensions, entry->path().extension().string()) && entry->is_regular_file(ignored)) {
      listing.modules.insert(name);
    } else if (!entry->is_symlink(ignored) && entry->is_directory(ignored)) {
      listing.directories.insert(name);
    }
  }
  return listing;
}

/// Returns the paths of the modules, relative to `root` and with the shallowest first.
std::vector<fs::path> module_files(const fs::path& root) {
  std::vector<fs::path> files;
  std::size_t entries = 0;
  for (std::deque<fs::path> waiting(1); !waiting.empty() && entries < max_entries; waiting.pop_front()) {
    const fs::path directory = waiting.front();
    const Listing listing = list_code(root / directory);
    entries += listing.entries + 1;
    if (listing.is_environment && !directory.empty()) continue;
    for (const std::string& name : listing.modules) files.push_back(directory / name);
    for (const std::string& name : listing.directories) waiting.push_back(directory / name);
  }
  return files;
}

std::string first_part(const std::string& name) {
  return std::string(cut(name, ".").first);
}

class Collector {
 public:
  explicit Collector(fs::path root) : root_(std::move(root)) {}

  void add(const fs::path& file) {
    const std::string name = first_part(file.filename().string());
    // A file such as loggers/wandb.py that imports `wandb` means another module than itself.
    if (is_in_another_clone(file) || !contains(read(file), name)) own_.insert(name);
    for (const fs::path& directory : file.parent_path()) own_.insert(directory.string());
    const std::string path = file.generic_string();
    at_top_.insert(first_part(std::string(cut(path.starts_with("src/") ? path.substr(4) : path, "/").first)));
  }

  std::vector<CodeImport> result(const Strings& well_known) {
    std::vector<CodeImport> imports;
    for (auto& [key, found] : found_) {
      const std::string name = found.top_level();
      if ((contains(well_known, name) ? at_top_ : own_).contains(name) || matches(rules().standard_library, name)) {
        continue;
      }
      std::ranges::sort(found.names);
      found.names.erase(std::unique(found.names.begin(), found.names.end()), found.names.end());
      imports.push_back(std::move(found));
    }
    return imports;
  }

 private:
  /// The modules of a clone inside the tree can be imported, but what it needs is its own affair. A submodule has a
  /// file named .git instead, and is part of the repository.
  bool is_in_another_clone(const fs::path& file) {
    const fs::path directory = file.parent_path();
    if (directory.empty()) return false;
    if (!in_clone_.contains(directory)) {
      std::error_code ignored;
      in_clone_[directory] = is_in_another_clone(directory) || fs::is_directory(root_ / directory / ".git", ignored);
    }
    return in_clone_.at(directory);
  }

  /// Records what a file imports, and returns the top-level names of those modules.
  Strings read(const fs::path& file) {
    std::error_code failed;
    const std::uint64_t size = fs::file_size(root_ / file, failed);
    if (file.extension() != ".py" || failed || size > max_file_size || total_size_ > max_total_size) return {};
    total_size_ += size;
    const Origin origin{file.generic_string(), decode_text(os::try_read_file(root_ / file).value_or(""))};
    const bool is_peripheral = std::any_of(file.begin(), file.end(), [](const fs::path& part) {
      return matches(rules().peripheral, lower(part.string()));
    });
    Strings names;
    for (const ImportStatement& statement : import_statements(origin.text)) {
      const bool optional = is_peripheral || statement.is_guarded;
      CodeImport& found = found_[{statement.module, optional}];
      if (found.module.empty()) found = {statement.module, {}, origin.locate(statement.line), optional};
      ++found.count;
      found.names.insert(found.names.end(), statement.names.begin(), statement.names.end());
      names.push_back(found.top_level());
    }
    return names;
  }

  const fs::path root_;
  std::map<std::pair<std::string, bool>, CodeImport> found_;
  std::map<fs::path, bool> in_clone_;
  std::set<std::string> own_;
  std::set<std::string> at_top_;
  std::uint64_t total_size_ = 0;
};

}  // namespace

std::vector<CodeImport> find_code_imports(const fs::path& directory, const Strings& well_known) {
  const fs::path root = directory.empty() ? "." : directory;
  Collector collector(root);
  for (const fs::path& file : module_files(root)) collector.add(file);
  return collector.result(well_known);
}

}  // namespace gpuenv::python
