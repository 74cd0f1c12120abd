#include "pyproject_warnings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/manifest/document.hpp"
#include "gpuenv/manifest/standard_sources.hpp"
#include "gpuenv/python/pyproject.hpp"

namespace gpuenv::manifest {
namespace {

/// Lists the packages of which the manifest itself says where they come from.
Strings packages_with_origin(const std::vector<Environment>& environments) {
  Strings names;
  const auto add = [&](const Requirements& requirements) {
    for (const PypiRequirement& each : requirements.pip) {
      if (!each.source.empty()) names.push_back(each.requirement.project());
    }
    for (const DirectRequirement& each : requirements.direct) names.push_back(each.requirement.project());
  };
  for (const Environment& environment : environments) {
    add(environment.requirements);
    for (const Target& target : environment.targets) add(target.requirements);
  }
  return names;
}

/// gpuenv chooses among the frameworks' own indexes by itself, so those need no warning.
void warn_about_uv(const Value& uv, const Strings& with_origin, bool has_sources, Strings& warnings) {
  const auto warn = [&](const Value& where, const std::string& what) {
    warnings.push_back(
        fmt::format("{}: gpuenv does not read {}, so a public package of the same name may be locked; say the same "
                    "under [tool.gpuenv]",
                    where.location().str(), what));
  };
  Strings known;
  for (const Value& index : uv["index"].items()) {
    if (is_framework_index(index["url"].text_or(""))) {
      known.push_back(index["name"].text_or(""));
    } else if (index["explicit"].text_or("") != "true" && !has_sources) {
      warn(index, "this index of uv's");
    }
  }
  for (const Value& source : uv["sources"].members()) {
    const auto is_known = [&](const Value& each) {
      return each["index"].present() && contains(known, each["index"].text());
    };
    if (!std::ranges::all_of(source.items(), is_known) &&
        !contains(with_origin, python::normalize_name(source.key()))) {
      warn(source, "uv's source for " + source.key());
    }
  }
}

/// Warns about each setting that changes uv's packages, unless the manifest has the key that takes its place.
void warn_about_settings(const Value& pyproject, const fs::path& file, Strings& warnings) {
  const Value& own = pyproject["tool"]["gpuenv"];
  const TextMap counterparts{{"constraint-dependencies", "constraints"},
                             {"default-groups", "environments"},
                             {"dev-dependencies", "groups"},
                             {"exclude-newer", "exclude-newer"},
                             {"override-dependencies", "overrides"}};
  for (const auto& [key, counterpart] : counterparts) {
    if (const Value& setting = pyproject["tool"]["uv"][key]; setting.present() && !own[counterpart].present()) {
      warnings.push_back(fmt::format("{}: gpuenv does not read uv's '{}'; '{}' under [tool.gpuenv] does the same",
                                     setting.location().str(), key, counterpart));
    }
  }
  if (!own["python"].present() && fs::exists(file.parent_path() / ".python-version")) {
    warnings.emplace_back("gpuenv does not read .python-version; 'python' under [tool.gpuenv] does the same");
  }
}

void warn_about_unread_dependencies(const Value& pyproject, Strings& warnings) {
  if (const Value& dynamic = pyproject["project"]["dynamic"]; contains(dynamic.texts(), "dependencies")) {
    warnings.push_back(dynamic.location().str() +
                       ": only the project's build knows its dependencies; 'gpuenv add -e .' installs them with it");
  } else if (const Value& poetry = pyproject["tool"]["poetry"]["dependencies"];
             poetry.present() && !pyproject["project"]["dependencies"].present()) {
    warnings.push_back(poetry.location().str() +
                       ": a manifest does not read Poetry's dependencies; without [tool.gpuenv], 'gpuenv import' does");
  }
}

}  // namespace

void warn_about_other_tools(const fs::path& file, const std::vector<Environment>& environments, bool has_sources,
                            Strings& warnings) {
  if (file.stem() == "gpuenv" && is_pyproject_manifest(file.parent_path() / "pyproject.toml")) {
    warnings.push_back(file.string() + " hides the table [tool.gpuenv] of the pyproject.toml beside it");
  }
  if (!is_pyproject_manifest(file)) return;
  try {
    const Value pyproject =
        python::parse_toml(decode_text(read_bytes(file)), file.string(), python::KeyOrder::as_written);
    if (std::ranges::count(environments.front().requirements.direct, ".", &DirectRequirement::location) == 0) {
      warn_about_unread_dependencies(pyproject, warnings);
    }
    warn_about_settings(pyproject, file, warnings);
    warn_about_uv(pyproject["tool"]["uv"], packages_with_origin(environments), has_sources, warnings);
  } catch (const Error&) {
    return;  // A mistake in another tool's table is for that tool to report.
  }
}

}  // namespace gpuenv::manifest
