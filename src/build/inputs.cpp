#include "gpuenv/build/inputs.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "gpuenv/os/files.hpp"
#include "gpuenv/recipe/fields.hpp"
#include "gpuenv/recipe/internal_table.hpp"

namespace gpuenv::build {
namespace {

bool matches_any(const Strings& patterns, std::string_view name) {
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](const std::string& pattern) { return glob_matches(pattern, name); });
}

struct FilePatterns {
  recipe::NamePatterns generated;
  recipe::NamePatterns generated_at_top;
  recipe::NamePatterns compiled_extensions;
  recipe::NamePatterns compiled_names;
  recipe::NamePatterns code_extensions;
  recipe::NamePatterns customary;
  recipe::NamePatterns logs_and_secrets;
  Strings build_scripts;
};

FilePatterns read_patterns() {
  const Value table = recipe::internal_table("project-files").required("project-files");
  const auto list = [&](const char* key) { return recipe::NamePatterns(table.required(key)); };
  return {list("generated"),           list("generated-at-top"),
          list("compiled-extensions"), list("compiled-names"),
          list("code-extensions"),     list("customary"),
          list("logs-and-secrets"),    recipe::read_words(table.required("build-scripts"))};
}

const FilePatterns& file_patterns() {
  static const FilePatterns patterns = read_patterns();
  return patterns;
}

bool is_compiled(const fs::path& file) {
  return file_patterns().compiled_extensions.match(file.extension().native()) ||
         file_patterns().compiled_names.match(file.filename().native()) ||
         std::find(definition_files.begin(), definition_files.end(), file.filename()) != definition_files.end();
}

bool is_code(const fs::path& file) {
  return is_compiled(file) || file_patterns().code_extensions.match(lower(file.extension().native()));
}

/// Returns every word and glob in the project's build scripts, with paths split at their slashes.
Strings names_in_build_files(const fs::path& directory) {
  std::string text;
  for (const std::string& name : file_patterns().build_scripts) {
    text += decode_text(os::try_read_file(directory / name).value_or("")) + " ";
  }
  for (char& c : text) c = is_word({&c, 1}, "._-+*") || static_cast<unsigned char>(c) >= 0x80 ? c : ' ';
  const Strings all = words(text);
  const std::set<std::string> unique(all.begin(), all.end());
  Strings names;
  std::copy_if(unique.begin(), unique.end(), std::back_inserter(names),
               [](const std::string& name) { return name.find_first_not_of("._-+*") != std::string::npos; });
  return names;
}

}  // namespace

SourceFiles select_build_inputs(const fs::path& directory, Strings tracked, const Strings& untracked) {
  std::map<std::string, bool> has_code;  // The keys are the top-level files and directories.
  for (const Strings* files : {&std::as_const(tracked), &untracked}) {
    for (const std::string& file : *files) has_code[std::string(cut(file, "/").first)] |= is_code(file);
  }
  const Strings named = untracked.empty() ? Strings() : names_in_build_files(directory);
  std::set<std::string> selected;
  for (const auto& [top, is_source] : has_code) {
    if (is_source || file_patterns().customary.match(lower(top)) || matches_any(named, cut(top, " ").first)) {
      selected.insert(top);
    }
  }

  SourceFiles result{std::move(tracked)};
  std::set<std::string> left_out;
  for (const std::string& file : untracked) {
    // The walk stops at the first excluded part of the path, so that a whole directory is reported only once. A Python
    // package is never taken for a log, even if it is called `wandb`.
    std::string path;
    for (const std::string& part : split(file, '/')) {
      const bool is_excluded = (path.empty() && !selected.contains(part)) ||
                               (file_patterns().logs_and_secrets.match(part) && !matches_any(named, part) &&
                                !os::status_of(directory / path / part / "__init__.py"));
      path += part + (path.size() + part.size() < file.size() ? "/" : "");
      if (!is_excluded) continue;
      if (!part.starts_with("gpuenv.")) left_out.insert(path);
      path.clear();
      break;
    }
    if (!path.empty()) result.files.push_back(file);
  }
  result.left_out.assign(left_out.begin(), left_out.end());
  return result;
}

bool is_generated(const fs::path& path, bool at_top) {
  const std::string name = path.filename().string();
  return file_patterns().generated.match(name) || (at_top && file_patterns().generated_at_top.match(name)) ||
         fs::exists(path / "pyvenv.cfg") || fs::exists(path / "conda-meta");
}

Strings compiled_files(Strings files) {
  std::erase_if(files, [](const std::string& file) { return !is_compiled(file); });
  return files;
}

bool has_compiled_code(const Strings& files) {
  static const recipe::NamePatterns aside(recipe::internal_table("project-files")["project-files"]["not-built"]);
  return std::ranges::any_of(files, [](const fs::path& file) {
    return file_patterns().compiled_extensions.match(file.extension().native()) &&
           std::ranges::none_of(file, [](const fs::path& part) { return aside.match(part.native()); });
  });
}

}  // namespace gpuenv::build
