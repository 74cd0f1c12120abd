// Looks up what the packages in other tools' files stand for. recipes/internal/import.yaml has the rules.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "gpuenv/lock/package.hpp"
#include "gpuenv/recipe/index.hpp"

namespace gpuenv::interop {

/// Returns the built-in recipes, which are read only once.
const recipe::RecipeIndex& built_in_recipes();

/// Says how far a version in the file is believed when another contradicts it, from least to most.
enum class Evidence { dependency, by_name, index, build };

struct ComponentEvidence {
  std::string component;
  Evidence evidence = Evidence::dependency;
};
/// Returns the component whose version this package has, if there is one.
std::optional<ComponentEvidence> component_of(const std::string& package, lock::Ecosystem ecosystem);

/// Returns why a package is left out of the manifest, or an empty string if it stays. `is_export` says that the file is
/// the output of `conda env export`.
std::string reason_to_drop(const std::string& package, lock::Ecosystem ecosystem, bool is_export);

/// Tells whether a conda package holds nvcc.
bool is_full_toolkit(const std::string& package);

/// Tells whether conda's build of a package would bring conda's build of a framework along.
bool depends_on_a_framework(const std::string& package);
/// Returns the PyPI name of such a package, or an empty string if the recipes' own table is to decide.
std::string pypi_name_of_dependent(const std::string& package);
/// Tells whether a package stands for a framework without being its main package, as jaxlib does.
bool is_secondary(const std::string& package);
/// Tells whether a PyPI package only happens to have the name of a framework's alias.
bool is_unrelated_on_pypi(const std::string& package);
/// Tells whether a framework's package has its CUDA version in its name.
bool has_cuda_in_name(const std::string& package);

/// Tells whether conda-forge takes the place of the channel with this name.
bool is_public_channel_name(std::string_view name);

}  // namespace gpuenv::interop
