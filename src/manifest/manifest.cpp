#include "gpuenv/manifest/manifest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "environments_reader.hpp"
#include "fingerprint.hpp"
#include "gpuenv/manifest/document.hpp"
#include "gpuenv/manifest/run_settings.hpp"
#include "gpuenv/os/files.hpp"
#include "normalize.hpp"
#include "pyproject_warnings.hpp"
#include "requirements_reader.hpp"
#include "warnings.hpp"

namespace gpuenv::manifest {
namespace {

/// A file with this key is taken for conda's environment.yml.
constexpr const char* environment_yml_key = "dependencies";

/// The recipes decide which keys a manifest may have, so `written` has not been checked or normalised yet.
std::shared_ptr<const recipe::RecipeIndex> read_recipes(const Value& written, const fs::path& file) {
  auto recipes = std::make_shared<recipe::RecipeIndex>(recipe::RecipeIndex::built_in());
  const auto members = written.members();
  const auto found = std::ranges::find(members, "recipes", [](const Value& member) { return lower(member.key()); });
  if (found != members.end() && found->present()) {
    const Value& directory = *found;
    const fs::path path = file.parent_path() / directory.text();
    if (!fs::is_directory(path)) throw directory.error("the directory " + path.string() + " does not exist");
    recipes->add_directory(path);
  }
  return recipes;
}

void read_indexes(const Value& list, const Strings& sources, Manifest& manifest) {
  if (!list.items().empty()) manifest.indexes.clear();
  for (const Value& entry : list.items()) {
    if (contains(manifest.indexes, read_name(entry))) throw entry.error("'" + entry.text() + "' is listed twice");
    manifest.indexes.push_back(checked_source(entry, entry.text(), sources));
  }
}

std::int64_t read_day(const Value& date, const char* expected) {
  const std::optional<std::int64_t> day = parse_day(date.text());
  if (!day || date.text().size() != 10) throw date.is_not(expected);
  return *day;
}

/// `what` names the entry in an error, as in "an override".
python::Requirement read_bound(const Value& entry, const std::string& what) {
  auto requirement = entry.parsed<python::Requirement>("a Python requirement, such as 'numpy>=1.19,<2'");
  if (requirement.marker || !requirement.extras.empty() || !requirement.url.empty()) {
    throw entry.error(what + " holds a name and versions only");
  }
  return requirement;
}

void read_policies(const Value& document, Manifest& manifest) {
  if (const Value& date = document["exclude-newer"]; date.present()) {
    manifest.exclude_newer = read_day(date, "a date, such as 2024-05-31");
  }
  if (const Value& date = document["as-of"]; date.present()) {
    manifest.as_of = AsOf{.where = date.location()};
    if (lower(date.text()) != "pins") manifest.as_of->day = read_day(date, "a date, such as 2024-05-31, or 'pins'");
  }
  manifest.prereleases = document["prereleases"].present() && document["prereleases"].flag();
  for (const Value& entry : document["overrides"].items()) {
    const python::Requirement requirement = read_bound(entry, "an override");
    manifest.overrides[requirement.project()] = requirement.specifiers;
  }
  for (const Value& entry : document["constraints"].items()) {
    manifest.constraints.push_back({read_bound(entry, "a constraint"), entry.location()});
    if (manifest.constraints.back().requirement.project() == "python") {
      throw entry.error("constraints are for Python packages").with_hint("the key 'python' takes a range too");
    }
  }
  for (const Value& entry : document["build"].members()) {
    entry.allow_keys({"env", "isolation", "as-of"});
    if (entry["as-of"].present()) {
      manifest.build_as_of[python::normalize_name(entry.key())] =
          read_day(entry["as-of"], "a date, such as 2024-05-31");
    }
    if (entry["isolation"].present()) {
      manifest.isolation[python::normalize_name(entry.key())] = entry["isolation"].flag();
    }
    manifest.build_env[python::normalize_name(entry.key())] = recipe::read_variables(entry["env"]);
    warn_about_variables(entry["env"], VariablesFor::builds, manifest.warnings);
  }
}

/// Earlier releases left `isolation: true` out of the fingerprint.
enum class Scheme { former, current };

/// `recipes` is the directory of the team's recipes, as the manifest names it.
Sha256 fingerprint_of(const Manifest& manifest, const std::string& recipes, Scheme scheme) {
  Fingerprint lines;
  if (!manifest.name.empty()) lines.add({"name", manifest.name});
  if (!recipes.empty()) lines.add({"recipes", recipes});
  if (manifest.prereleases) lines.add({"prereleases"});
  if (manifest.exclude_newer) lines.add({"exclude-newer", std::to_string(*manifest.exclude_newer)});
  if (manifest.as_of) lines.add({"as-of", manifest.as_of->day ? format_day(*manifest.as_of->day) : "pins"});
  for (const Constraint& constraint : manifest.constraints) {
    lines.add({"constraint", constraint.requirement.project(), canonical(constraint.requirement.specifiers)});
  }
  for (const auto& [package, specifiers] : manifest.overrides) lines.add({"override", package, canonical(specifiers)});
  for (const auto& [package, variables] : manifest.build_env) {
    for (const auto& [name, value] : variables) lines.add({"build", package, name, value});
  }
  for (const auto& [package, day] : manifest.build_as_of) lines.add({"build as-of", package, format_day(day)});
  for (const auto& [package, isolated] : manifest.isolation) {
    if (!isolated || scheme == Scheme::current) lines.add({isolated ? "isolation" : "no isolation", package});
  }
  if (manifest.indexes != Strings{"pypi"}) lines.add({"indexes", join(manifest.indexes, " ")});
  for (const Environment& environment : manifest.environments) lines.add_environment(environment);
  return lines.digest();
}

/// Lists the keys that a manifest may have, among which is the name of each component.
Strings manifest_keys(const recipe::RecipeIndex& recipes) {
  Strings keys{"name", "framework", "python"};
  const Strings later_keys{"toolkit", "pip",           "conda",        "env",   "targets",     "sources", "indexes",
                           "recipes", "exclude-newer", "overrides",    "build", "prereleases", "as-of",   "constraints",
                           "sync",    "groups",        "environments", "tasks", "path",        "vars"};
  for (const std::string& name : recipes.component_names()) {
    if (contains(keys, name) || contains(later_keys, name) || name == environment_yml_key) {
      throw Error(Failure::input,
                  fmt::format("a component cannot be named '{}', which has another meaning in a manifest", name))
          .at(recipes.recipe(name).where);
    }
    keys.push_back(name);
  }
  keys.insert(keys.end(), later_keys.begin(), later_keys.end());
  return keys;
}

/// Returns a map without the keys that `others` has.
Value without_keys(const Value& map, const Value& others) {
  Value rest = Value::map();
  for (const Value& member : map.members()) {
    if (!others[lower(member.key())].present()) rest.set(member.key(), member);
  }
  return rest;
}

}  // namespace

std::optional<std::int64_t> parse_day(std::string_view text) {
  const Strings parts = split(text.substr(0, 10), '-');
  const auto numbers = NumericVersion::parse(join(parts, "."));
  if (!numbers || parts.size() != 3 || parts[0].size() != 4 || parts[1].size() != 2) return std::nullopt;
  const std::chrono::year_month_day date{std::chrono::year(static_cast<int>(numbers->part(0))),
                                         std::chrono::month(static_cast<unsigned>(numbers->part(1))),
                                         std::chrono::day(static_cast<unsigned>(numbers->part(2)))};
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch().count();
}

std::string format_day(std::int64_t day) {
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(day))};
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()));
}

Manifest read_manifest(const fs::path& file) {
  return read_manifest(file, {});
}

Manifest read_manifest(const fs::path& file, const Value& replacements) {
  const Value written = parse_document(read_bytes(file), file);
  if (replacements.members().empty()) return parse_manifest(written, file);
  Value document = replacements;
  const Value kept = without_keys(written, replacements);
  for (const Value& member : kept.members()) {
    const bool has_sections = lower(member.key()) == "targets" || lower(member.key()) == "environments";
    Value sections = Value::map();
    for (const Value& section : has_sections ? member.members() : std::span<const Value>()) {
      sections.set(section.key(), without_keys(section, replacements));
    }
    document.set(member.key(), has_sections ? sections : member);
  }
  return parse_manifest(document, file);
}

Manifest in_environment(Manifest manifest, const std::string& name) {
  Strings names;
  for (const Environment& environment : manifest.environments) {
    names.push_back(environment.name);
    if (environment.name != name) continue;
    manifest.requirements = environment.requirements;
    manifest.targets = environment.targets;
    manifest.environments = {Environment(environment)};
    return manifest;
  }
  throw Error(Failure::input, "the manifest has no environment '" + name + "'")
      .with_hint(nearest_or_all(name, names, "environments"));
}

std::vector<Target> all_targets(const Manifest& manifest, const nvidia::TargetHost& host) {
  std::vector<Target> targets;
  for (const Environment& environment : manifest.environments) {
    if (environment.targets.empty()) targets.push_back({"default", host, environment.requirements, environment.name});
    targets.insert(targets.end(), environment.targets.begin(), environment.targets.end());
  }
  return targets;
}

Sha256 stack_digest(const Requirements& requirements) {
  Fingerprint lines;
  lines.add_requirements("", {.frameworks = requirements.frameworks,
                              .python = requirements.python,
                              .components = requirements.components,
                              .full_toolkit = requirements.full_toolkit});
  return lines.digest();
}

Manifest read_sources(const fs::path& file) {
  const Value written = parse_document(read_bytes(file), file);
  Value document = Value::map();
  for (const Value& member : written.members()) {
    if (lower(member.key()) == "sources") document.set("sources", member);
  }
  return parse_manifest(document, file);
}

Manifest parse_manifest(const Value& written, const fs::path& file) {
  if (written[environment_yml_key].present()) {
    throw written[environment_yml_key]
        .error("this is a conda environment file, not a gpuenv manifest")
        .with_hint("'gpuenv import' turns it into one");
  }
  Manifest manifest{.file = file, .recipes = read_recipes(written, file)};
  const Value document = with_normalized_keys(written, manifest_keys(*manifest.recipes));
  if (document["name"].present()) manifest.name = read_name(document["name"]);

  Strings sources = standard_sources();
  for (const Value& source : document["sources"].members()) {
    manifest.sources[key_as_name(source)] = join(source.texts(), "\n");
    if (!contains(sources, source.key())) sources.push_back(source.key());
  }
  manifest.environments = read_environments(document, sources, *manifest.recipes, manifest.warnings);
  manifest.requirements = manifest.environments.front().requirements;
  manifest.targets = manifest.environments.front().targets;
  read_run_settings(document);  // Commands that do not use these keys still report a mistake in them.
  read_policies(document, manifest);
  read_indexes(document["indexes"], sources, manifest);
  warn_about_other_tools(file, manifest.environments, !manifest.sources.empty(), manifest.warnings);
  manifest.fingerprint = fingerprint_of(manifest, document["recipes"].text_or(""), Scheme::current);
  manifest.former_fingerprints = {fingerprint_of(manifest, document["recipes"].text_or(""), Scheme::former)};
  return manifest;
}

}  // namespace gpuenv::manifest
