#include "import/requirements_txt.hpp"

#include <fmt/core.h>

#include <utility>

#include "gpuenv/os/file_status.hpp"

namespace gpuenv::interop {
namespace {

constexpr int most_includes = 100;

/// Returns "x" for any of "-r x", "-rx" and "--requirement=x", and an empty string if the line has another option.
std::string option_value(std::string_view line, std::string_view short_name, std::string_view long_name) {
  for (const std::string_view name : {long_name, short_name}) {
    if (name.empty() || !line.starts_with(name)) continue;
    std::string_view value = trim(line.substr(name.size()));
    if (value.starts_with('=')) value.remove_prefix(1);
    return replace_all(trim(value), "\"", "");
  }
  return "";
}

std::string without_comment(std::string_view line) {
  const std::string spaced = " " + replace_all(line, "\t", " ");
  return std::string(trim(cut(spaced, " #").first));
}

}  // namespace

void RequirementsReader::read_file(const fs::path& file) {
  const auto origin = read_text(file);
  const Strings lines = split(origin->text, '\n');
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const int number = static_cast<int>(i) + 1;
    // A comment continues no line. In Big5 and Shift-JIS, many characters end in the byte of a backslash.
    std::string text = without_comment(lines[i]);
    while (text.ends_with('\\')) {
      text.pop_back();
      if (i + 1 == lines.size()) break;
      ++i;
      text += (lines[i].starts_with(' ') || lines[i].starts_with('\t') ? " " : "") + without_comment(lines[i]);
    }
    read_line(text, origin, number);
  }
}

void RequirementsReader::include(const Value& name) {
  if (++includes_ > most_includes) throw name.error("the files include each other without end");
  const fs::path file = fs::path(name.location().file).parent_path() / name.text();
  if (!os::status_of(file)) {
    throw name.error("there is no file " + name.text())
        .with_hint(contains(name.text(), "://") ? "gpuenv imports offline; download it, and name the copy" : "");
  }
  declared_.files.push_back(file);
  read_file(file);
}

void RequirementsReader::read_line(std::string_view text, const std::shared_ptr<const Origin>& origin, int number) {
  const std::string line = without_comment(text);
  if (line.empty()) return;
  if (line.starts_with("<<<<<<<") || line.starts_with("=======") || line.starts_with(">>>>>>>")) {
    throw located("", origin, number).error("this is a merge-conflict marker");
  }
  // Options may follow a requirement, and each other.
  for (const std::string& part : split(replace_all(line, " -", "\n-"), '\n')) {
    if (part.starts_with('-')) {
      read_option(trim(part), origin, number);
    } else {
      add(located(std::string(trim(part)), origin, number));
    }
  }
}

void RequirementsReader::add(Value requirement) {
  (is_in_constraints_ ? declared_.constraints : declared_.pip).push_back(std::move(requirement));
}

void RequirementsReader::read_option(std::string_view option, const std::shared_ptr<const Origin>& origin, int number) {
  using Role = DeclaredIndex::Role;
  const fs::path file = origin->file;
  if (const std::string directory = option_value(option, "-e", "--editable"); !directory.empty()) {
    add(located("-e " + directory, origin, number));
  } else if (const std::string other = option_value(option, "-r", "--requirement"); !other.empty()) {
    include(located(other, origin, number));
  } else if (const std::string bounds = option_value(option, "-c", "--constraint");
             !bounds.empty() && !contains(bounds, "://") && declared_.edition == Edition::current) {
    const bool before = std::exchange(is_in_constraints_, true);
    include(located(bounds, origin, number));
    is_in_constraints_ = before;
  } else if (const std::string index = option_value(option, "-i", "--index-url"); !index.empty()) {
    std::erase_if(declared_.indexes, [](const DeclaredIndex& each) { return each.role == Role::pypi; });
    declared_.indexes.insert(declared_.indexes.begin(), {Role::pypi, index, file});
  } else if (const std::string extra = option_value(option, "", "--extra-index-url"); !extra.empty()) {
    add_index({Role::first, extra, file});
  } else if (const std::string links = option_value(option, "-f", "--find-links"); !links.empty()) {
    add_index({.url = links, .file = file, .is_flat = true});
  } else if (option.starts_with("--hash")) {
    if (!contains(declared_.dropped, dropped_hashes)) declared_.dropped.emplace_back(dropped_hashes);
  } else {
    declared_.dropped.push_back(fmt::format("{}: a manifest has no such option", option));
  }
}

void RequirementsReader::add_index(DeclaredIndex index) {
  if (declared_.edition == Edition::former || find_index(index.url, declared_) == nullptr) {
    declared_.indexes.push_back(std::move(index));
  }
}

}  // namespace gpuenv::interop
