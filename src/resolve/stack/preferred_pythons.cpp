#include "stack/preferred_pythons.hpp"

#include "gpuenv/recipe/internal_table.hpp"

namespace gpuenv::resolve {
namespace {

std::vector<PythonPreference> read_preferences() {
  std::vector<PythonPreference> preferences;
  const Value table = recipe::internal_table("versions");
  for (const Value& row : table.required("preferred-pythons").items()) {
    preferences.push_back({row.required("framework").text(), row.required("releases").parsed<python::Range>("a range"),
                           row.required("python").parsed<python::Range>("a range"), row.required("feature").text()});
  }
  return preferences;
}

}  // namespace

std::vector<const PythonPreference*> python_preferences(const StackContext& stack, const Choices& so_far) {
  static const std::vector<PythonPreference> all = read_preferences();
  std::vector<const PythonPreference*> found;
  for (const ChosenFramework& chosen : chosen_frameworks(stack, so_far)) {
    for (const PythonPreference& each : all) {
      if (each.framework == chosen.package.recipe().name && chosen.package.is_known(chosen.candidate) &&
          each.releases.overlaps(chosen.release().series)) {
        found.push_back(&each);
      }
    }
  }
  return found;
}

}  // namespace gpuenv::resolve
