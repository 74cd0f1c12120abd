#include "gpuenv/recipe/recipe.hpp"

#include <algorithm>

#include "releases.hpp"

namespace gpuenv::recipe {
namespace {

Constraint read_constraint(const Value& entry) {
  entry.allow_keys({"releases", "require", "forbid", "omit", "beside", "reason"});
  Strings verbs{"require", "forbid", "omit"};
  std::erase_if(verbs, [&](const std::string& verb) { return !entry[verb].present(); });
  if (verbs.size() != 1) throw entry.error("a constraint has one of 'require', 'forbid' and 'omit'");
  return {.releases = entry["releases"].present() ? read_range(entry["releases"]) : python::Range{},
          .requirement = entry[verbs.front()].parsed<python::Requirement>("a Python requirement"),
          .forbidden = verbs.front() == "forbid",
          .reason = entry.required("reason").text(),
          .beside = python::normalize_name(entry["beside"].text_or("")),
          .omitted = verbs.front() == "omit"};
}

}  // namespace

bool Release::is_for(Platform platform) const {
  return platforms.empty() || std::find(platforms.begin(), platforms.end(), platform) != platforms.end();
}

std::optional<ComponentSource> Release::component_source_on(Platform platform) const {
  return std::find(bundled_on.begin(), bundled_on.end(), platform) != bundled_on.end() ? ComponentSource::bundled
                                                                                       : component_source;
}

std::string Release::wheel(const std::string& short_name) const {
  return python::normalize_name(replace_all(wheel_name, "{}", short_name));
}

const Release* Recipe::build_of(const python::Version& version, const std::string& project,
                                const std::optional<NumericVersion>& cuda, Platform platform) const {
  const Release* found = nullptr;
  for (const Release& build : releases) {
    if (build.cpu || !version.is_in(build.series) || !build.is_for(platform)) continue;
    if (kind == Kind::framework && !contains(build.projects, project)) continue;
    const auto use = build.uses.find("cuda");
    if (cuda && use != build.uses.end() && !use->second.loads.overlaps(*cuda)) continue;
    if (build.label == label_of(version)) return &build;
    // A label may be on another project of the build, as JAX's is on jaxlib.
    if (found == nullptr && !build.index_for.empty() && !contains(build.index_for, project)) found = &build;
  }
  return found;
}

std::string Recipe::label_of(const python::Version& version) const {
  if (!version.local.empty()) return "+" + join(version.local, ".");
  if (!version.post) return "";
  // Paddle's are those from CUDA 9.0 on, which no ordinary post-release reaches.
  constexpr std::uint64_t first_cuda = 90;
  const bool labelled =
      *version.post >= first_cuda && std::any_of(releases.begin(), releases.end(),
                                                 [](const Release& each) { return each.label.starts_with(".post"); });
  return labelled ? ".post" + std::to_string(*version.post) : "";
}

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

std::vector<nvidia::Capability> read_capabilities(const Value& list) {
  std::vector<nvidia::Capability> capabilities;
  for (const std::string& word : read_words(list)) {
    const auto capability = nvidia::Capability::parse(word);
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

std::optional<NumericVersion> read_numbers(const Value& value, std::string_view expected) {
  return value.present() ? std::optional(value.parsed<NumericVersion>(expected)) : std::nullopt;
}

Recipe read_heading(const Value& document) {
  const bool is_framework = document.required("kind").text() == "framework";
  Strings keys{"format", "kind", "name", "title", "defaults", "builds", "releases"};
  if (is_framework) {
    keys.insert(keys.end(),
                {"projects", "aliases", "source", "module", "unknown", "constraints", "env", "verify", "opens"});
  } else {
    keys.emplace_back("exclusive");
  }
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
  recipe.exclusive = document["exclusive"].present() && document["exclusive"].flag();
  if (is_framework) {
    recipe.projects = read_projects(document["projects"]);
    if (recipe.projects.empty()) recipe.projects.push_back(recipe.name);
    recipe.aliases = read_projects(document["aliases"]);
    recipe.source = document["source"].text_or("pypi");
    recipe.module = document.required("module").text();
    for (const Value& entry : document["constraints"].items()) recipe.constraints.push_back(read_constraint(entry));
    recipe.env = read_variables(document["env"]);
    recipe.opens = read_words(document["opens"]);
    recipe.verify = document.required("verify").text();
  }
  return recipe;
}

Recipe read_recipe(const Value& document) {
  Recipe recipe = read_heading(document);
  read_releases(document, recipe);
  return recipe;
}

}  // namespace gpuenv::recipe
