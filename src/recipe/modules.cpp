#include "gpuenv/recipe/modules.hpp"

#include "gpuenv/python/name.hpp"
#include "gpuenv/recipe/fields.hpp"
#include "gpuenv/recipe/internal_table.hpp"

namespace gpuenv::recipe {
namespace {

const Value& table(std::string_view key) {
  static const Value tables = internal_table("modules").required("modules");
  return tables.required(key);
}

}  // namespace

std::string package_of_module(std::string_view module) {
  for (const Value& row : table("renamed").members()) {
    if (is_within_module(module, row.key())) return row.text();
  }
  static const Strings same_name = read_words(table("same-name"));
  const std::string_view top_level = cut(module, ".").first;
  return contains(same_name, top_level) ? python::normalize_name(top_level) : "";
}

std::string conda_package_of_library(std::string_view library) {
  return table("libraries")[library].text_or("");
}

bool is_standard_module(std::string_view module) {
  static const NamePatterns names(internal_table("code-imports").required("code-imports").required("standard-library"));
  return !module.starts_with('_') && names.match(cut(module, ".").first);
}

bool is_namespace_module(std::string_view module) {
  static const NamePatterns names(table("namespaces"));
  return names.match(module);
}

bool is_stray_module(std::string_view module) {
  static const NamePatterns names(table("stray"));
  return names.match(lower(module));
}

bool is_installer_package(std::string_view package) {
  static const NamePatterns names(table("installers"));
  return names.match(package);
}

Strings variants_of(std::string_view package) {
  for (const Value& row : table("variants").items()) {
    if (Strings names = read_words(row); contains(names, package)) return names;
  }
  return {};
}

Strings lazy_names_of(std::string_view module) {
  return read_words(table("lazy")[module]);
}

Strings slow_modules() {
  return read_words(table("slow"));
}

}  // namespace gpuenv::recipe
