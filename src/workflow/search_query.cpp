#include "search_query.hpp"

#include <algorithm>

namespace gpuenv::workflow {
namespace {

bool has_package(const std::vector<resolve::SearchTarget>& targets, lock::Ecosystem ecosystem,
                 const std::string& name) {
  return std::ranges::any_of(targets, [&](const resolve::SearchTarget& each) {
    if (each.locked && lock::find_package(each.locked->packages, ecosystem, name) != nullptr) return true;
    const manifest::Requirements& asked = each.target.requirements;
    return ecosystem == lock::Ecosystem::conda
               ? std::ranges::any_of(asked.conda, [&](const auto& one) { return one.spec.name() == name; })
               : std::ranges::any_of(asked.pip, [&](const auto& one) { return one.requirement.project() == name; });
  });
}

/// Returns the usual package of the framework that `name` stands for. The name of one of its other packages stays.
std::string package_for(const std::string& name, const recipe::RecipeIndex& recipes) {
  const recipe::Recipe* framework = recipes.framework(name);
  if (framework == nullptr) return name;
  const auto has_it = [&](const recipe::Release& build) {
    return contains(build.projects, name) || build.companions.contains(name);
  };
  return name != framework->name && std::ranges::any_of(framework->releases, has_it) ? name
                                                                                     : framework->projects.front();
}

resolve::SearchQuery conda_query(std::string_view name, std::string_view range) {
  // A bare version means its whole series, as it does for a Python package.
  const bool is_bare = !range.empty() && is_digit(range.front()) && is_word(range, ".");
  const std::string text = std::string(name) + (is_bare ? "=" : " ") + std::string(range);
  auto spec = conda::MatchSpec::parse(trim(text));
  if (!spec) {
    throw Error(Failure::input, "'" + std::string(trim(text)) + "' is not a conda package with a version or a range");
  }
  return {spec->name(), {}, std::move(spec)};
}

}  // namespace

resolve::SearchQuery read_query(const std::string& text, bool conda, const recipe::RecipeIndex& recipes,
                                const std::vector<resolve::SearchTarget>& targets) {
  const std::size_t end = std::min(text.find_first_of(" [<>=!~"), text.size());
  const std::string typed = lower(text.substr(0, end));
  std::string_view range = trim(std::string_view(text).substr(end));
  const std::string name = python::normalize_name(typed);
  const bool is_on_index = has_package(targets, lock::Ecosystem::pypi, name);
  // conda has CUDA under several names, of which only this one has all of its versions.
  if (!conda && name == "cuda") return conda_query("cuda-version", range);
  if (conda || contains(typed, "::") || name == "python" || contains(recipes.component_names(), name) ||
      (!is_on_index && has_package(targets, lock::Ecosystem::conda, typed))) {
    return conda_query(typed, range);
  }
  if (range.starts_with('[')) range = trim(cut(range, "]").second);  // Extras make no difference to the releases.
  const auto versions = range.empty() ? python::Range() : python::Range::parse(range);
  if (!is_word(typed, "._-") || !is_alnum(typed.front()) || !versions) {
    throw Error(Failure::input, "'" + text + "' is not a package with a version or a range")
        .with_hint("write it as in \"gpuenv search 'numpy>=1.26,<2'\"");
  }
  return {is_on_index ? name : package_for(name, recipes), versions->specifiers};
}

}  // namespace gpuenv::workflow
