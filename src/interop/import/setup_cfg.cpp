#include "import/setup_cfg.hpp"

#include <map>

#include "import/declared_groups.hpp"
#include "import/requirements_txt.hpp"

namespace gpuenv::interop {
namespace {

/// The keys have the form "section.key". A value is a list of its lines, of which the first follows the key.
using Settings = std::map<std::string, std::vector<Value>>;

Settings read_settings(const std::shared_ptr<const Origin>& origin) {
  Settings settings;
  std::string section;
  std::vector<Value>* value = nullptr;
  std::size_t key_indent = 0;
  int number = 0;
  for (const std::string& raw : split(origin->text, '\n')) {
    ++number;
    const std::string_view line = trim(cut(raw, " #").first);
    if (line.empty() || line.starts_with('#') || line.starts_with(';')) continue;
    const std::size_t indent = raw.find_first_not_of(" \t");
    const std::size_t separator = line.find_first_of("=:");
    if (value != nullptr && indent > key_indent) {
      value->push_back(located(std::string(line), origin, number));
    } else if (line.starts_with('[')) {
      section = cut(line.substr(1), "]").first;
      value = nullptr;
    } else if (separator != std::string_view::npos) {
      value = &settings[section + "." + replace_all(lower(trim(line.substr(0, separator))), "-", "_")];
      *value = {located(std::string(trim(line.substr(separator + 1))), origin, number)};
      key_indent = indent;
    } else {
      throw located("", origin, number).error("this line is neither a [section] nor 'key = value'");
    }
  }
  return settings;
}

void read_requirements(const std::vector<Value>& lines, const std::shared_ptr<const Origin>& origin,
                       DependencyFile& declared) {
  RequirementsReader reader(declared);
  const bool names_files = lines.front().text().starts_with("file:");
  for (const Value& line : lines) {
    const int number = line.location().line;
    if (names_files) {
      for (const std::string& name : split(replace_all(line.text(), "file:", ""), ',')) {
        if (!trim(name).empty()) reader.include(located(std::string(trim(name)), origin, number));
      }
    } else {
      // In a value of one line, semicolons separate the requirements.
      for (const std::string& part : lines.size() == 1 ? split(line.text(), ';') : Strings{line.text()}) {
        reader.read_line(part, origin, number);
      }
    }
  }
}

}  // namespace

bool read_setup_cfg(const fs::path& file, DependencyFile& declared) {
  const auto origin = read_text(file);
  const Settings settings = read_settings(origin);
  Strings extras;
  for (const auto& [key, lines] : settings) {
    if (key == "metadata.name" && declared.name.empty()) declared.name = lines.back().text();
    if (key == "options.python_requires") require_python(lines.back(), declared);
    if (key == "options.install_requires") read_requirements(lines, origin, declared);
    if (key == "options.dependency_links") declared.dropped.emplace_back("dependency_links: pip ignores them too");
    if (!key.starts_with("options.extras_require.")) continue;
    extras.emplace_back(cut(key, "options.extras_require.").second);
    for (const Value& line : lines) declared.optional.push_back(line.text());
  }
  if (declared.scope == Scope::main) leave_out("the extras", extras, declared);
  return settings.contains("options.install_requires");
}

bool read_setup_cfg_extras(const fs::path& file, DependencyFile& declared) {
  const auto origin = read_text(file);
  bool has_extras = false;
  for (const auto& setting : read_settings(origin)) {
    if (!setting.first.starts_with("options.extras_require.")) continue;
    has_extras = true;
    DependencyFile& extra =
        add_group(GroupKind::extra, std::string(cut(setting.first, "extras_require.").second), declared).content;
    try_reading("the rest of the list", extra.dropped, [&] { read_requirements(setting.second, origin, extra); });
  }
  return has_extras;
}

}  // namespace gpuenv::interop
