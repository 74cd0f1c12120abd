#include "requirements_reader.hpp"

#include <fmt/core.h>

#include "direct_reader.hpp"
#include "gpuenv/os/path_text.hpp"
#include "normalize.hpp"

namespace gpuenv::manifest {
namespace {

VersionSpec read_version(const Value& value, std::string_view text) {
  const auto range = python::Range::parse(text);
  if (!range) {
    const std::string dotted = replace_all(trim(text), ",", ".");
    throw value.error(fmt::format("'{}' is not a version or range", trim(text)))
        .with_hint(NumericVersion::parse(dotted) ? "did you mean '" + dotted + "'?"
                                                 : "write a version such as 2.5, or a range such as '>=2.4,<2.6'");
  }
  if (!range->specifiers.is_satisfiable()) throw value.error(fmt::format("no version can satisfy '{}'", range->text));
  return {*range, value.location()};
}

/// Extras become a requirement of their own: `jax[cuda12] 0.6` is the framework `jax 0.6` plus `jax[cuda12]` under
/// `pip`.
void read_framework(const Value& value, const recipe::RecipeIndex& recipes, Requirements& requirements) {
  const std::string_view text = trim(value.text());
  const std::string_view name = text.substr(0, text.find_first_of(" \t=<>!~["));
  const recipe::Recipe* recipe = recipes.find_framework(python::normalize_name(name));
  if (recipe == nullptr) {
    const std::string nearest = did_you_mean(name, recipes.framework_names());
    throw value.error(fmt::format("unknown framework '{}'", name))
        .with_hint(nearest.empty() ? "there are recipes for " + join(recipes.framework_names(), ", ") +
                                         "; list other packages under 'pip:'"
                                   : nearest);
  }
  std::string project = python::normalize_name(name);
  if (!contains(recipe->projects, project)) project = recipe->projects.front();
  std::string_view version = text.substr(name.size());
  if (version.starts_with('[')) {
    const auto [extras, rest] = cut(version, "]");
    const auto with_extras = python::Requirement::parse(fmt::format("{}{}]", project, extras));
    if (!with_extras || !contains(version, "]")) throw value.is_not("a framework with extras, such as 'jax[cuda12]'");
    requirements.pip.push_back({*with_extras, "", value.location()});
    version = rest;
  }
  requirements.frameworks.push_back({recipe->name, project, read_version(value, version)});
}

/// Reads `cudnn: {file: ...}`. The version comes from the file's name, which is all that `plan` looks at. `lock` goes
/// on to read the headers in the archive.
ComponentRequirement read_local_archive(const Value& value, Strings components) {
  value.allow_keys({"file"});
  if (value.key() == "cuda") {
    std::erase(components, value.key());
    throw value.error("only " + listed(components) + " can come from a file")
        .with_hint("put the runfile into a directory with NVIDIA's layout, and make that the source 'nvidia'");
  }
  const fs::path file = fs::path(trim(value["file"].text())).lexically_normal();
  if (file.filename().empty()) throw value["file"].is_not("a file's name");
  const auto [version, built_for] = recipe::ArchiveName::parse(file.filename().native());
  return {true,
          read_version(value["file"], version ? NumericVersion::of(version->part(0), version->part(1)).str() : ""),
          os::portable_text(file), built_for};
}

ComponentRequirement read_component(const Value& value, const Strings& components) {
  if (value.is_map() && value["file"].present()) return read_local_archive(value, components);
  if (contains(Strings{"true", "false", "yes", "no", "on", "off"}, lower(value.text()))) {
    return {value.flag(), {{}, value.location()}};
  }
  return {true, read_version(value, normalized_version(value.key(), value.text()))};
}

PypiRequirement read_pip(const Value& entry, const Strings& sources) {
  if (entry.is_map() && !entry["name"].present() && !entry["source"].present()) {
    throw entry.error("'pip' takes a list of requirements").with_hint("write it as 'pip: [six==1.16, idna]'");
  }
  if (entry.is_map()) entry.allow_keys({"name", "source"});
  const Value& value = entry.is_map() ? entry.required("name") : entry;
  const std::string_view text = trim(value.text());
  if (is_direct(text)) throw value.error("a directory, a file or a URL has no 'source'");
  if (text.find_first_of("<>=!~") == 0) {
    throw value.is_not("a Python requirement").with_hint("in a [...] list, an item that holds a comma needs quotes");
  }
  const auto requirement = python::Requirement::parse(text);
  if (!requirement || !requirement->url.empty()) {
    const auto repaired = python::Requirement::repair(text);
    throw value.is_not("a Python requirement")
        .with_hint(repaired && repaired->url.empty() ? "did you mean '" + repaired->str() + "'?"
                                                     : "write it as for pip, such as 'pandas<2'");
  }
  return {*requirement, entry.is_map() ? checked_source(entry["source"], entry["source"].text_or(""), sources) : "",
          value.location()};
}

CondaRequirement read_conda(const Value& value, const Strings& sources) {
  auto spec = value.parsed<conda::MatchSpec>("a conda package spec, such as 'ffmpeg >=6'");
  if (contains(spec.name(), "*")) throw value.error("a package's name cannot hold '*'");
  if (spec.field("channel") != "*") checked_source(value, spec.field("channel"), sources);
  return {std::move(spec), value.location()};
}

}  // namespace

std::string checked_source(const Value& value, const std::string& name, const Strings& sources) {
  if (name.empty() || contains(sources, name)) return name;
  const std::string nearest = did_you_mean(name, sources);
  throw value.error("unknown source '" + name + "'")
      .with_hint(nearest.empty() ? "declare it under 'sources:'" : nearest);
}

Strings stack_keys(const recipe::RecipeIndex& recipes) {
  Strings keys = recipes.component_names();
  keys.insert(keys.begin(), {"framework", "python", "toolkit"});
  return keys;
}

void read_stack(const Value& document, const recipe::RecipeIndex& recipes, Requirements& requirements) {
  for (const Value& value : document["framework"].items()) read_framework(value, recipes, requirements);
  if (const Value& python = document["python"]; python.present()) {
    requirements.python = read_version(python, normalized_version("python", python.text()));
  }
  for (const std::string& name : recipes.component_names()) {
    if (document[name].present()) {
      requirements.components[name] = read_component(document[name], recipes.component_names());
    }
  }
  const Value& toolkit = document["toolkit"];
  const std::string extent = lower(toolkit.text_or("runtime"));
  if (extent == "full") {
    requirements.full_toolkit = toolkit.location();
  } else if (extent != "runtime") {
    throw toolkit.is_not("'runtime' or 'full'").with_hint(did_you_mean(extent, {"runtime", "full"}));
  }
}

void read_additions(const Value& section, const Strings& sources, Requirements& requirements) {
  for (const Value& entry : section["pip"].items()) {
    if (entry.kind() == Value::Kind::text && is_direct(entry.text())) {
      requirements.direct.push_back(read_direct(entry));
    } else if (entry.present()) {
      requirements.pip.push_back(read_pip(entry, sources));
    }
  }
  for (const Value& entry : section["conda"].items()) {
    if (entry.present()) requirements.conda.push_back(read_conda(entry, sources));
  }
  for (const auto& [name, value] : recipe::read_variables(section["env"])) requirements.env[name] = value;
}

}  // namespace gpuenv::manifest
