#include "plan_question.hpp"

#include <algorithm>

#include "gpuenv/recipe/misleading_names.hpp"
#include "gpuenv/workflow/discovery.hpp"
#include "options.hpp"

namespace gpuenv::cli {
namespace {

std::string name_in(const std::string& word) {
  return python::normalize_name(word.substr(0, word.find_first_of(" [<>=!~")));
}

/// Tells whether a word names an extension. The name of a recipe for several packages is an error that lists them.
bool is_extension(const std::string& word, const recipe::RecipeIndex& recipes) {
  const std::string name = name_in(word);
  const bool is_package = recipes.extension_names().contains(name);
  const std::string correction = recipe::correction_of_name(name);
  Strings packages;
  for (const auto& [package, recipe] : recipes.extension_names()) {
    if (recipe == name) packages.push_back(package);
  }
  // Looking a framework up reads its whole recipe, so that comes last.
  if ((!is_package && correction.empty() && packages.empty()) || recipes.framework(name) != nullptr) return false;
  if (is_package) return true;
  if (!correction.empty()) throw Error(Failure::input, correction);
  throw Error(Failure::input, "'" + name + "' stands for several packages")
      .with_hint("name one of " + join(packages, ", "));
}

/// An extension takes its version as a framework does, so that "vllm 0.9" means any release of that series.
std::string requirement_of(const std::string& word) {
  const std::size_t end =
      contains(word, "]") ? word.find(']') + 1 : std::min(word.find_first_of(" <>=!~"), word.size());
  const auto range = end < word.size() ? python::Range::parse(trim(word.substr(end))) : std::nullopt;
  return range ? word.substr(0, end) + range->specifiers.str() : word;
}

/// The origin makes an error cite "the command line" where it would otherwise cite a file.
Value typed(const std::string& text) {
  Value value(text);
  value.set_origin(std::make_shared<const Origin>(Origin{"the command line"}), 0);
  return value;
}

/// Puts the command line's packages in the place of the manifest's entries for them.
void add_packages(manifest::Requirements& requirements, const std::vector<manifest::PypiRequirement>& packages) {
  for (const manifest::PypiRequirement& package : packages) {
    std::erase_if(requirements.pip,
                  [&](const auto& each) { return each.requirement.project() == package.requirement.project(); });
  }
  requirements.pip.insert(requirements.pip.end(), packages.begin(), packages.end());
}

}  // namespace

manifest::Manifest read_question(const Arguments& arguments) {
  const bool has_project = arguments.has("--file") || arguments.has("--target") || arguments.has("--env") ||
                           (!arguments.has("FRAMEWORK") && workflow::local_manifest());
  Value frameworks = Value::list();
  Value packages = Value::list();
  if (arguments.has("FRAMEWORK")) {
    const auto recipes = has_project ? manifest::read_manifest(manifest_file(arguments)).recipes
                                     : std::make_shared<const recipe::RecipeIndex>(recipe::RecipeIndex::built_in());
    for (const std::string& word : framework_words(arguments)) {
      is_extension(word, *recipes) ? packages.push(typed(requirement_of(word))) : frameworks.push(typed(word));
    }
  }
  Value keys = Value::map().set_if_any("framework", std::move(frameworks));
  for (const std::string key : {"python", "cuda", "cudnn", "nccl"}) {
    if (arguments.has("--" + key)) keys.set(key, typed(arguments.value("--" + key)));
  }
  if (!has_project) {
    if (!keys.set_if_any("pip", packages).members().empty()) return manifest::parse_manifest(keys, "");
    throw Error(Failure::input, "there is nothing to plan: this directory has no gpuenv.yaml")
        .with_hint("name a framework, as in 'gpuenv plan pytorch', or a file with -f");
  }
  manifest::Manifest manifest =
      manifest::in_environment(manifest::read_manifest(manifest_file(arguments), keys), environment_name(arguments));
  if (packages.items().empty()) return manifest;
  const auto named = manifest::parse_manifest(Value::map().set("pip", packages), "").requirements.pip;
  add_packages(manifest.requirements, named);
  for (manifest::Target& target : manifest.targets) add_packages(target.requirements, named);
  return manifest;
}

}  // namespace gpuenv::cli
