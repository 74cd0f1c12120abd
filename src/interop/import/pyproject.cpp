#include "import/pyproject.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/python/requirement.hpp"
#include "gpuenv/python/version.hpp"
#include "import/pyproject_sources.hpp"
#include "import/toml_file.hpp"

namespace gpuenv::interop {
namespace {

/// Writes Poetry's ranges as PEP 440 does: "^1.2" is ">=1.2,<2", "~1.2" is ">=1.2,<1.3", and "1.2" is "==1.2".
std::string poetry_range(const std::string& text) {
  if (text.empty() || text == "*") return "";
  if (is_digit(text.front())) return "==" + text;
  const auto version = python::Version::parse(text.substr(1));
  if (!version || (text.front() != '^' && text.front() != '~')) return text;
  std::size_t fixed = text.front() == '~' && version->release.size() > 1 ? 1 : 0;
  while (text.front() == '^' && version->release[fixed] == 0 && fixed + 1 < version->release.size()) ++fixed;
  python::Version next{.release = version->release};
  next.release.resize(fixed + 1);
  ++next.release.back();
  return fmt::format(">={},<{}", version->str(), next.str());
}

class Reader {
 public:
  Reader(std::shared_ptr<const Origin> origin, DependencyFile& declared)
      : origin_(std::move(origin)), declared_(declared) {}

  void read(const toml::table& document) {
    declared_.name = document["project"]["name"].value_or(document["tool"]["poetry"]["name"].value_or(std::string()));
    if (const toml::node* python = document["project"]["requires-python"].node()) {
      declared_.conda.push_back(located("python " + replace_all(python->value_or(std::string()), " ", ""), *python));
    }
    if (const toml::array* list = document["project"]["dependencies"].as_array()) {
      for (const toml::node& entry : *list) declared_.pip.push_back(located(entry.value_or(std::string()), entry));
    }
    if (const toml::table* table = document["tool"]["poetry"]["dependencies"].as_table()) read_poetry(*table);
    for (const char* path : {"project.optional-dependencies", "dependency-groups", "tool.poetry.group"}) {
      if (document.at_path(path)) {
        declared_.dropped.push_back(fmt::format("{}: only the main dependencies are read", path));
      }
    }
  }

 private:
  void read_poetry(const toml::table& table) {
    for (const auto& [key, entry] : table) {
      const auto version =
          entry.is_string() ? entry.value<std::string>() : entry.at_path("version").value<std::string>();
      // Poetry 2 has the version under [project], and says here only where the package comes from.
      if (!version && is_listed(key.str())) continue;
      if (!version) {
        declared_.dropped.push_back(fmt::format("{}: it is not given by a version; add it under 'pip:'", key.str()));
      } else if (key.str() == "python") {
        declared_.conda.push_back(located("python " + poetry_range(*version), entry));
      } else {
        declared_.pip.push_back(located(std::string(key.str()) + poetry_range(*version), entry));
      }
    }
  }

  [[nodiscard]] bool is_listed(std::string_view name) const {
    return std::any_of(declared_.pip.begin(), declared_.pip.end(), [&](const Value& entry) {
      const auto requirement = python::Requirement::parse(entry.text());
      return requirement && requirement->project() == python::normalize_name(name);
    });
  }

  [[nodiscard]] Value located(const std::string& text, const toml::node& node) const {
    Value value(text);
    value.set_origin(origin_, static_cast<int>(node.source().begin.line));
    return value;
  }

  std::shared_ptr<const Origin> origin_;
  DependencyFile& declared_;
};

}  // namespace

void read_pyproject(const fs::path& file, DependencyFile& declared) {
  const auto origin = read_text(file);
  const TomlFile project{fs::absolute(file).lexically_normal(), parse_toml(*origin)};
  Reader(origin, declared).read(project.document);
  read_dependency_sources(project, declared);
}

}  // namespace gpuenv::interop
