// Formats the versions, packages and stacks that appear in the output of several commands.
#pragma once

#include "gpuenv/lock/lockfile.hpp"
#include "gpuenv/recipe/index.hpp"
#include "gpuenv/resolve/plan_result.hpp"

namespace gpuenv::cli {

Value version_or_null(const std::optional<NumericVersion>& version);
/// Returns the text as a JSON value, or null if it is empty.
Value or_null(const std::string& text);
/// Lists the keys of a JSON `stack` that hold a version: "python", and each component.
Strings stack_keys(const recipe::RecipeIndex& recipes);

/// Adds a target's packages to a JSON list of `packages`. They get the key `environment` if one is given.
void add_packages(Value& list, const std::vector<lock::Package>& packages, const std::string& target,
                  const std::string& environment = "");
/// Describes a target's stack, as in "tensorflow 2.5.0, python 3.8.20, cuda 11.2.2".
std::string describe_stack(const lock::Target& target);
/// Says, without a final full stop, why these requirements were not checked.
std::string describe_unchecked(const resolve::Unchecked& unchecked);

}  // namespace gpuenv::cli
