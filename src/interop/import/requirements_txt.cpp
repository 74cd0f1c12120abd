#include "import/requirements_txt.hpp"

#include <fmt/core.h>

namespace gpuenv::interop {
namespace {

constexpr int most_includes = 100;

/// Returns "x" for any of "-r x", "-rx" and "--requirement=x", and an empty string if the line has another option.
std::string option_value(std::string_view line, std::string_view short_name, std::string_view long_name) {
  for (const std::string_view name : {long_name, short_name}) {
    if (name.empty() || !line.starts_with(name)) continue;
    std::string_view value = trim(line.substr(name.size()));
    if (value.starts_with('=')) value.remove_prefix(1);
    return replace_all(value, "\"", "");
  }
  return "";
}

}  // namespace

void RequirementsReader::read_file(const fs::path& file) {
  const auto origin = read_text(file);
  const Strings lines = split(replace_all(origin->text, "\t", " "), '\n');
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const int number = static_cast<int>(i) + 1;
    std::string text = lines[i];
    while (text.ends_with('\\') && !trim(text).starts_with('#')) {
      text.pop_back();
      if (i + 1 < lines.size()) text += lines[++i];
    }
    read_line(text, origin, number);
  }
}

void RequirementsReader::read_line(std::string_view text, const std::shared_ptr<const Origin>& origin, int number) {
  const auto located = [&](std::string part) {
    Value value(std::move(part));
    value.set_origin(origin, number);
    return value;
  };
  const std::string_view line = trim(cut(cut(text, " #").first, " --hash").first);
  if (line.empty() || line.starts_with('#')) return;
  if (line.starts_with("<<<<<<<") || line.starts_with("=======") || line.starts_with(">>>>>>>")) {
    throw located("").error("this is a merge-conflict marker");
  }
  if (!line.starts_with('-')) {
    declared_.pip.push_back(located(std::string(line)));
  } else if (const std::string directory = option_value(line, "-e", "--editable"); !directory.empty()) {
    declared_.pip.push_back(located("-e " + directory));
  } else if (const std::string other = option_value(line, "-r", "--requirement");
             !other.empty() && !line.starts_with("--require-")) {
    if (++includes_ > most_includes) throw located("").error("the files include each other without end");
    read_file(fs::path(origin->file).parent_path() / other);
  } else {
    // Several options may share a line.
    for (const std::string& option : split(replace_all(line, " -", "\n-"), '\n')) {
      read_option(trim(option), origin->file);
    }
  }
}

void RequirementsReader::read_option(std::string_view option, const fs::path& file) {
  using Role = DeclaredIndex::Role;
  if (const std::string index = option_value(option, "-i", "--index-url"); !index.empty()) {
    std::erase_if(declared_.indexes, [](const DeclaredIndex& each) { return each.role == Role::pypi; });
    declared_.indexes.insert(declared_.indexes.begin(), {Role::pypi, index, file});
  } else if (const std::string extra = option_value(option, "", "--extra-index-url"); !extra.empty()) {
    declared_.indexes.push_back({Role::first, extra, file});
  } else if (const std::string links = option_value(option, "-f", "--find-links"); !links.empty()) {
    declared_.indexes.push_back({.url = links, .file = file, .is_flat = true});
  } else {
    declared_.dropped.push_back(fmt::format("{}: a manifest has no such option", option));
  }
}

}  // namespace gpuenv::interop
