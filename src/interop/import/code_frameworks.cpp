#include "import/code_frameworks.hpp"

#include <algorithm>

#include "gpuenv/python/code_imports.hpp"

namespace gpuenv::interop {
namespace {

/// A repository often has a converter or a deployment script for another framework than its own. So a second framework
/// is needed only if the first has at most this many imports for each of the second's.
constexpr std::size_t max_ratio = 5;

struct Usage {
  CodeFramework framework;
  std::size_t required = 0;
  std::size_t optional = 0;
};

}  // namespace

std::vector<CodeFramework> frameworks_in_code(const fs::path& directory, const recipe::RecipeIndex& recipes) {
  Strings modules;
  std::vector<Usage> usages;
  for (const auto& [name, recipe] : recipes.all()) {
    if (recipe.kind != recipe::Recipe::Kind::framework) continue;
    modules.push_back(recipe.module);
    usages.push_back({{&recipe}});
  }
  for (const python::CodeImport& found : python::find_code_imports(directory, modules)) {
    const auto usage =
        std::ranges::find(usages, found.top_level(), [](const Usage& each) { return each.framework.recipe->module; });
    if (usage == usages.end()) continue;
    if (usage->required == 0 && (!found.optional || usage->optional == 0)) usage->framework.where = found.where;
    (found.optional ? usage->optional : usage->required) += found.count;
  }
  std::erase_if(usages, [](const Usage& each) { return each.required + each.optional == 0; });
  std::ranges::stable_sort(usages, std::greater(),
                           [](const Usage& each) { return std::pair(each.required, each.optional); });
  std::vector<CodeFramework> frameworks;
  for (Usage& usage : usages) {
    usage.framework.is_needed =
        frameworks.empty() || (usage.required > 0 && usage.required * max_ratio >= usages.front().required);
    frameworks.push_back(usage.framework);
  }
  return frameworks;
}

}  // namespace gpuenv::interop
