#include "import/install_commands.hpp"

#include <algorithm>

#include "gpuenv/os/files.hpp"
#include "gpuenv/recipe/internal_table.hpp"
#include "import/dependency_file.hpp"

namespace gpuenv::interop {
namespace {

constexpr std::size_t max_entries = 20'000;  // This bounds the time that a tree of data sets can take.

const Value& rules() {
  static const Value table = recipe::internal_table("import").required("instructions");
  return table;
}

std::vector<fs::path> instruction_files(const fs::path& directory) {
  const recipe::NamePatterns names(rules()["files"]);
  const recipe::NamePatterns directories(rules()["directories"]);
  std::vector<fs::path> files;
  std::error_code failed;
  std::size_t entries = 0;
  for (fs::recursive_directory_iterator entry(directory, fs::directory_options::skip_permission_denied, failed), end;
       !failed && entry != end && ++entries < max_entries; entry.increment(failed)) {
    const std::string name = lower(entry->path().filename().string());
    if (entry.depth() == 0 && !directories.match(name)) entry.disable_recursion_pending();
    std::error_code ignored;
    if (names.match(name) && entry->is_regular_file(ignored) && entry->file_size(ignored) <= max_file_size) {
      files.push_back(entry->path());
    }
  }
  std::ranges::sort(files);
  return files;
}

Strings arguments_in(std::string_view line) {
  const std::string command = replace_all(line, "pip3 install ", "pip install ");
  const std::string_view rest = cut(command, "pip install ").second;
  static const Strings harmless = words(rules()["harmless-options"].text());
  Strings arguments;
  for (const std::string& word : words(rest.substr(0, rest.find_first_of("`;&|#")))) {
    if (word.starts_with('-') && !contains(harmless, word)) return {};
    arguments.push_back(replace_all(replace_all(word, "\"", ""), "'", ""));
  }
  return arguments;
}

}  // namespace

Strings install_command_arguments(const fs::path& directory) {
  Strings arguments;
  for (const fs::path& file : instruction_files(directory)) {
    const std::string text = replace_all(decode_text(os::try_read_file(file).value_or("")), "\r", "");
    for (const std::string& line : split(replace_all(text, "\\\n", " "), '\n')) {
      std::ranges::move(arguments_in(line), std::back_inserter(arguments));
    }
  }
  return arguments;
}

}  // namespace gpuenv::interop
