#include "warnings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/fetch/url.hpp"
#include "gpuenv/manifest/document.hpp"
#include "gpuenv/python/pyproject.hpp"
#include "gpuenv/recipe/misleading_names.hpp"

namespace gpuenv::manifest {
namespace {

/// Tells whether the manifest itself says where a package comes from.
bool has_origin(const std::string& package, const Manifest& manifest) {
  return std::ranges::any_of(all_targets(manifest, {}), [&](const Target& target) {
    const auto is_tied = [&](const PypiRequirement& each) {
      return each.requirement.project() == package && !each.source.empty();
    };
    const auto is_direct = [&](const DirectRequirement& each) { return each.requirement.project() == package; };
    return std::ranges::any_of(target.requirements.pip, is_tied) ||
           std::ranges::any_of(target.requirements.direct, is_direct);
  });
}

/// gpuenv chooses among the frameworks' own indexes by itself, so those need no warning.
void warn_about_uv(const Value& uv, Manifest& manifest) {
  const auto warn = [&](const Value& where, const std::string& what) {
    manifest.warnings.push_back(
        fmt::format("{}: gpuenv does not read {}, so a public package of the same name may be locked; say the same "
                    "under [tool.gpuenv]",
                    where.location().str(), what));
  };
  Strings known;
  for (const Value& index : uv["index"].items()) {
    if (is_framework_index(index["url"].text_or(""))) {
      known.push_back(index["name"].text_or(""));
    } else if (index["explicit"].text_or("") != "true" && manifest.sources.empty()) {
      warn(index, "this index of uv's");
    }
  }
  for (const Value& source : uv["sources"].members()) {
    const auto is_known = [&](const Value& each) {
      return each["index"].present() && contains(known, each["index"].text());
    };
    if (!std::ranges::all_of(source.items(), is_known) && !has_origin(python::normalize_name(source.key()), manifest)) {
      warn(source, "uv's source for " + source.key());
    }
  }
}

void warn_about_unread_dependencies(const Value& pyproject, Manifest& manifest) {
  if (std::ranges::count(manifest.requirements.direct, ".", &DirectRequirement::location) > 0) return;
  if (const Value& dynamic = pyproject["project"]["dynamic"]; contains(dynamic.texts(), "dependencies")) {
    manifest.warnings.push_back(
        dynamic.location().str() +
        ": only the project's build knows its dependencies; 'gpuenv add -e .' installs them with it");
  } else if (const Value& poetry = pyproject["tool"]["poetry"]["dependencies"];
             poetry.present() && !pyproject["project"]["dependencies"].present()) {
    manifest.warnings.push_back(
        poetry.location().str() +
        ": a manifest does not read Poetry's dependencies; without [tool.gpuenv], 'gpuenv import' does");
  }
}

}  // namespace

void warn_about_variables(const Value& variables, VariablesFor use, Strings& warnings) {
  for (const Value& variable : variables.members()) {
    const std::string text = variable.text_or("");
    if (fetch::censored(text) != text) {
      warnings.push_back(fmt::format("{}: the value of {} may hold credentials, and goes into the lockfile as it is",
                                     variable.location().str(), variable.key()));
    }
    const Strings parts = split(text, '$');
    const bool expects_shell =
        text.starts_with("~/") || std::any_of(parts.begin() + 1, parts.end(), [](const std::string& part) {
          return !part.empty() && (is_letter(part.front()) || contains("_{(", part.substr(0, 1)));
        });
    const bool is_search_path = variable.key() == "PATH" || variable.key() == "LD_LIBRARY_PATH";
    if (!expects_shell && !is_search_path) continue;
    warnings.push_back(
        fmt::format("{}: the value of {} is taken literally{}{}{}", variable.location().str(), variable.key(),
                    expects_shell ? ", so '$' and '~' are not expanded" : "",
                    is_search_path ? "; it replaces the whole list, the environment's own directories included" : "",
                    use == VariablesFor::builds ? ""
                    : variable.key() == "PATH"  ? "; the key 'path' adds directories"
                                                : "; the key 'vars' expands its values"));
  }
}

void warn_about_names(const Requirements& requirements, Strings& warnings) {
  for (const PypiRequirement& requested : requirements.pip) {
    const std::string correction = recipe::correction_of_name(requested.requirement.project());
    if (correction.empty() || !requested.source.empty()) continue;
    const std::string warning = requested.where.str() + ": " + correction;
    if (!contains(warnings, warning)) warnings.push_back(warning);
  }
}

void warn_about_other_tools(Manifest& manifest) {
  if (!is_pyproject_manifest(manifest.file)) return;
  try {
    const Value pyproject = python::parse_toml(
        std::make_shared<const Origin>(Origin{manifest.file.string(), decode_text(read_bytes(manifest.file))}),
        python::KeyOrder::as_written);
    warn_about_unread_dependencies(pyproject, manifest);
    warn_about_uv(pyproject["tool"]["uv"], manifest);
  } catch (const Error&) {
    return;  // A mistake in another tool's table is for that tool to report.
  }
}

}  // namespace gpuenv::manifest
