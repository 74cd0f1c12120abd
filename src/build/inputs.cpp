#include "inputs.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "gpuenv/os/files.hpp"

namespace gpuenv::build {
namespace {

bool matches_any(const Strings& patterns, std::string_view name) {
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](const std::string& pattern) { return glob_matches(pattern, name); });
}

bool is_compiled(const fs::path& file) {
  static const Strings endings = words(".c .cc .cpp .cxx .cu .cuh .h .hh .hpp .inl .pyx .pxd .rs .f90 .cmake");
  static const Strings names = words("CMakeLists.txt meson.build Cargo.toml");
  return contains(endings, file.extension().native()) || contains(names, file.filename().native()) ||
         std::find(definition_files.begin(), definition_files.end(), file.filename()) != definition_files.end();
}

bool is_code(const fs::path& file) {
  static const Strings endings = words(".py .pyi .pxi .i .f .s .go .js .ts .proto .sh .mk .ac .am .in .so .a");
  return is_compiled(file) || contains(endings, lower(file.extension().native()));
}

bool is_customary(const std::string& top) {
  static const Strings patterns = words(
      "src lib include readme* licen* copying* notice* authors* change* history* version* requirements* constraints* "
      "*makefile configure meson* cargo.lock package*.json .cargo .git* *.toml *.cfg *.ini *.md *.rst");
  return matches_any(patterns, lower(top));
}

/// Experiment trackers keep copies of the code among their logs.
bool is_output_or_secret(std::string_view name) {
  static const Strings patterns = words(
      "*.log nohup.out slurm-*.out events.out.tfevents.* wandb mlruns .ipynb_checkpoints .env .env.* .envrc .netrc "
      ".pypirc");
  return matches_any(patterns, name);
}

/// The words and patterns in the files that steer the build, split at slashes too.
Strings names_in_build_files(const fs::path& directory) {
  std::string text;
  for (const std::string& name :
       words("pyproject.toml setup.cfg setup.py MANIFEST.in CMakeLists.txt meson.build Makefile "
             "Cargo.toml build.rs build.py hatch_build.py pdm_build.py backend.py")) {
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
  std::map<std::string, bool> has_code;  // by top-level name
  for (const Strings* files : {&std::as_const(tracked), &untracked}) {
    for (const std::string& file : *files) has_code[std::string(cut(file, "/").first)] |= is_code(file);
  }
  const Strings named = untracked.empty() ? Strings() : names_in_build_files(directory);
  std::set<std::string> wanted;
  for (const auto& [top, is_source] : has_code) {
    if (is_source || is_customary(top) || matches_any(named, cut(top, " ").first)) wanted.insert(top);
  }

  SourceFiles result{std::move(tracked)};
  std::set<std::string> left_out;
  for (const std::string& file : untracked) {
    std::string path;
    for (const std::string& part : split(file, '/')) {
      const bool is_unwanted =
          (path.empty() && !wanted.contains(part)) || (is_output_or_secret(part) && !matches_any(named, part) &&
                                                       !os::status_of(directory / path / part / "__init__.py"));
      path += part + (path.size() + part.size() < file.size() ? "/" : "");
      if (!is_unwanted) continue;
      if (!part.starts_with("gpuenv.")) left_out.insert(path);
      path.clear();
      break;
    }
    if (!path.empty()) result.files.push_back(file);
  }
  result.left_out.assign(left_out.begin(), left_out.end());
  return result;
}

Strings compiled_files(Strings files) {
  std::erase_if(files, [](const std::string& file) { return !is_compiled(file); });
  return files;
}

}  // namespace gpuenv::build
