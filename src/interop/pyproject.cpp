#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/python/pyproject.hpp"
#include "gpuenv/python/requirement.hpp"
#include "gpuenv/python/version.hpp"
#include "toml.hpp"

namespace gpuenv::interop {
namespace {

/// Poetry's "^1.2", "~1.2" and "1.2" as PEP 440.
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
  Reader(std::shared_ptr<const Origin> origin, Listing& listing) : origin_(std::move(origin)), listing_(listing) {}

  void read(const toml::table& document) {
    listing_.name = document["project"]["name"].value_or(document["tool"]["poetry"]["name"].value_or(std::string()));
    if (const toml::node* python = document["project"]["requires-python"].node()) {
      listing_.conda.push_back(placed("python " + replace_all(python->value_or(std::string()), " ", ""), *python));
    }
    if (const toml::array* list = document["project"]["dependencies"].as_array()) {
      for (const toml::node& entry : *list) listing_.pip.push_back(placed(entry.value_or(std::string()), entry));
    }
    if (const toml::table* table = document["tool"]["poetry"]["dependencies"].as_table()) read_poetry(*table);
    for (const char* path : {"project.optional-dependencies", "dependency-groups", "tool.poetry.group"}) {
      if (document.at_path(path)) {
        listing_.dropped.push_back(fmt::format("{}: only the main dependencies are read", path));
      }
    }
  }

 private:
  void read_poetry(const toml::table& table) {
    for (const auto& [key, entry] : table) {
      const auto version =
          entry.is_string() ? entry.value<std::string>() : entry.at_path("version").value<std::string>();
      if (!version && is_listed(key.str())) continue;  // Poetry 2 says here only where it comes from
      if (!version) {
        listing_.dropped.push_back(fmt::format("{}: it is not given by a version; add it under 'pip:'", key.str()));
      } else if (key.str() == "python") {
        listing_.conda.push_back(placed("python " + poetry_range(*version), entry));
      } else {
        listing_.pip.push_back(placed(std::string(key.str()) + poetry_range(*version), entry));
      }
    }
  }

  [[nodiscard]] bool is_listed(std::string_view name) const {
    return std::any_of(listing_.pip.begin(), listing_.pip.end(), [&](const Value& entry) {
      const auto requirement = python::Requirement::parse(entry.text());
      return requirement && requirement->project() == python::normalize_name(name);
    });
  }

  [[nodiscard]] Value placed(const std::string& text, const toml::node& node) const {
    Value value(text);
    value.set_origin(origin_, static_cast<int>(node.source().begin.line));
    return value;
  }

  std::shared_ptr<const Origin> origin_;
  Listing& listing_;
};

}  // namespace

toml::table parse_toml(const Origin& origin) {
  if (const int line = python::too_deep_toml_line(origin.text)) {
    throw Error(Failure::input, "this line has too many dots for a TOML key").at(origin.locate(line));
  }
  try {
    return toml::parse(origin.text);
  } catch (const toml::parse_error& problem) {
    throw Error(Failure::input, fmt::format("not valid TOML: {}", problem.description()))
        .at(origin.locate(static_cast<int>(problem.source().begin.line)));
  }
}

Pyproject Pyproject::read(const fs::path& file) {
  return {fs::absolute(file).lexically_normal(), parse_toml(*read_text(file))};
}

void read_pyproject(const fs::path& file, Listing& listing) {
  const auto origin = read_text(file);
  const Pyproject project{fs::absolute(file).lexically_normal(), parse_toml(*origin)};
  Reader(origin, listing).read(project.document);
  read_origins(project, listing);
}

}  // namespace gpuenv::interop
