#include "gpuenv/install/notices.hpp"

#include <fmt/core.h>

#include <set>

#include "gpuenv/os/files.hpp"
#include "gpuenv/prefix/layout.hpp"

namespace gpuenv::install {
namespace {

/// Returns the component that a vendor archive belongs to. An archive that no component lists holds some of CUDA's
/// tools.
std::string component_of(const lock::Package& archive, const lock::Target& target) {
  for (const lock::Part& part : target.stack) {
    if (part.ecosystem() == lock::Ecosystem::vendor && contains(part.packages, archive.name)) return part.name;
  }
  return "cuda";
}

/// Says whose licence covers a component. The built-in components are all NVIDIA's, but a team's component may be
/// anyone's.
std::string terms_of(const std::string& component, const recipe::RecipeIndex& recipes) {
  const bool is_known = contains(recipes.component_names(), component);
  const recipe::RecipeIndex built_in = recipe::RecipeIndex::built_in();
  const bool is_nvidias = contains(built_in.component_names(), component);
  return fmt::format("{} is under {} licence", is_known ? recipes.recipe(component).title : component,
                     is_nvidias ? "NVIDIA's" : "its vendor's");
}

}  // namespace

void show_licences(const prefix::Generation& generation, const lock::Target& target, const fs::path& home,
                   const recipe::RecipeIndex* recipes, Reporter& reporter) {
  std::set<std::string> shown;
  for (const lock::Package& package : target.packages) {
    if (package.kind() != lock::Kind::archive) continue;
    const std::string component = component_of(package, target);
    const fs::path mark = home / "notices" / component;
    if (!shown.insert(component).second || fs::exists(mark)) continue;
    reporter.note(fmt::format(
        "{}, and using it means accepting that. See {}",
        recipes != nullptr ? terms_of(component, *recipes) : terms_of(component, recipe::RecipeIndex::built_in()),
        (generation.prefix / prefix::licence_directory(package)).string()));
    try {
      os::replace_file(mark, package.file + "\n", os::Durability::cache);
    } catch (const std::exception&) {
      continue;  // The home is read-only, so the notice is shown again next time.
    }
  }
}

}  // namespace gpuenv::install
