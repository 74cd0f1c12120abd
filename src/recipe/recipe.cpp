#include "gpuenv/recipe/recipe.hpp"

#include <algorithm>

namespace gpuenv::recipe {
namespace {

constexpr std::string_view a_range = "a version or range, such as 11.2 or '>=11.2,<12'";

/// Items of a list, or words of one line.
Strings read_words(const Value& list) {
  return words(join(list.texts(), " "));
}

Strings release_keys(Recipe::Kind kind) {
  Strings keys{"platforms", "cuda", "cudnn", "nccl", "built-with", "sass", "ptx", "libraries", "checked"};
  keys.emplace_back(kind == Recipe::Kind::framework ? "python" : "conda");
  return keys;
}

Use read_use(const Value& value) {
  if (!value.is_map()) return {value.parsed<python::Range>(a_range)};
  value.allow_keys({"tested", "loads"});
  Use use{value.required("loads").parsed<python::Range>(a_range)};
  if (value["tested"].present()) use.tested = value["tested"].parsed<Dotted>("a version");
  return use;
}

/// Everything but the series. A key that the entry lacks comes from `defaults`.
Release read_release(const Value& entry, const Value& defaults, Recipe::Kind kind) {
  const auto get = [&](std::string_view key) -> const Value& {
    return entry[key].present() ? entry[key] : defaults[key];
  };
  Release release{.sass = read_capabilities(get("sass")),
                  .ptx = read_capabilities(get("ptx")),
                  .libraries = read_words(get("libraries")),
                  .conda = read_words(get("conda"))};
  for (const Value& platform : get("platforms").items()) release.platforms.push_back(read_platform(platform));
  if (get("python").present()) release.python = get("python").parsed<python::Range>(a_range);
  if (get("built-with").present()) release.built_with = get("built-with").parsed<Dotted>("a CUDA version");
  for (const std::string& component : component_names()) {
    if (get(component).present()) release.uses[component] = read_use(get(component));
  }
  if (kind == Recipe::Kind::component && release.conda.empty()) {
    throw entry.error("'conda' is missing: no package provides this release");
  }
  return release;
}

std::vector<Release> read_releases(const Value& document, const Recipe& recipe) {
  Strings keys = release_keys(recipe.kind);
  document["defaults"].allow_keys(keys);
  keys.emplace_back("version");
  std::vector<Release> releases;
  for (const Value& entry : document.required("releases").items()) {
    entry.allow_keys(keys);
    for (const Value& version : entry.required("version").items()) {
      Release release = read_release(entry, document["defaults"], recipe.kind);
      release.series = version.parsed<Dotted>("a version made of numbers");
      if (recipe.name == "cuda") release.built_with = release.series;
      if (const auto cuda = release.uses.find("cuda"); !release.built_with && cuda != release.uses.end()) {
        release.built_with = cuda->second.tested;
      }
      for (const Release& other : releases) {
        if (other.series.is_in(release.series) || release.series.is_in(other.series)) {
          throw version.error("this release overlaps " + other.series.str());
        }
      }
      releases.push_back(std::move(release));
    }
  }
  std::sort(releases.begin(), releases.end(), [](const Release& a, const Release& b) { return a.series > b.series; });
  return releases;
}

Constraint read_constraint(const Value& entry) {
  entry.allow_keys({"releases", "require", "forbid", "reason"});
  const bool forbidden = entry["forbid"].present();
  if (forbidden == entry["require"].present()) throw entry.error("a constraint has either 'require' or 'forbid'");
  return {.releases = entry["releases"].present() ? entry["releases"].parsed<python::Range>(a_range) : python::Range{},
          .requirement = entry[forbidden ? "forbid" : "require"].parsed<python::Requirement>("a Python requirement"),
          .forbidden = forbidden,
          .reason = entry.required("reason").text()};
}

}  // namespace

const Strings& component_names() {
  static const Strings names{"cuda", "cudnn", "nccl"};
  return names;
}

TextMap read_variables(const Value& variables) {
  for (const Value& variable : variables.members()) {
    if (!is_word(variable.key(), "_") || is_digit(variable.key().front())) {
      throw variable.error("'" + variable.key() + "' is not a variable's name")
          .with_hint("use letters, digits and '_'");
    }
    if (variable.text_or("").find('\0') != std::string::npos) {
      throw variable.error("a variable cannot hold a NUL character");
    }
  }
  return variables.text_map();
}

std::vector<gpu::Capability> read_capabilities(const Value& list) {
  std::vector<gpu::Capability> capabilities;
  for (const std::string& word : read_words(list)) {
    const auto capability = gpu::Capability::parse(word);
    if (!capability) throw list.error("'" + word + "' is not a compute capability, such as 8.6");
    capabilities.push_back(*capability);
  }
  return capabilities;
}

Platform read_platform(const Value& name) {
  const auto platform = parse_platform(name.text());
  if (!platform) {
    throw name.error("unknown platform '" + name.text() + "'")
        .with_hint(nearest_or_all(name.text(), platform_names(), "platforms"));
  }
  return *platform;
}

Recipe read_recipe(const Value& document) {
  const bool is_framework = document.required("kind").text() == "framework";
  Strings keys{"format", "kind", "name", "title", "defaults", "releases"};
  if (is_framework) keys.insert(keys.end(), {"projects", "source", "module", "constraints", "env", "verify"});
  document.allow_keys(keys);

  Recipe recipe{.kind = is_framework ? Recipe::Kind::framework : Recipe::Kind::component,
                .name = document.required("name").text()};
  if (!is_word(recipe.name, "-") || recipe.name != lower(recipe.name)) {
    throw document["name"].is_not("a name of lower-case letters, digits and dashes");
  }
  if (is_framework == contains(component_names(), recipe.name)) {
    throw document["name"].error("the components are " + join(component_names(), ", ") +
                                 ", and no framework has their names");
  }
  recipe.title = document["title"].text_or(recipe.name);
  recipe.releases = read_releases(document, recipe);
  if (!is_framework) return recipe;

  for (const std::string& project : read_words(document["projects"])) {
    recipe.projects.push_back(python::normalize_name(project));
  }
  if (recipe.projects.empty()) recipe.projects.push_back(recipe.name);
  recipe.source = document["source"].text_or("pypi");
  recipe.module = document.required("module").text();
  for (const Value& entry : document["constraints"].items()) recipe.constraints.push_back(read_constraint(entry));
  recipe.env = read_variables(document["env"]);
  recipe.verify = document.required("verify").text();
  return recipe;
}

}  // namespace gpuenv::recipe
