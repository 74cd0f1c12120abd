// What a remedy does to a solution, beyond the lines that it changes.
#pragma once

#include <optional>

#include "gpuenv/fix/remedy.hpp"
#include "gpuenv/lock/lockfile.hpp"

namespace gpuenv::fix {

/// Tells whether one of the remedy's lines is about Python, or about a package of one of the target's frameworks.
bool is_about_the_stack(const Remedy& remedy, const lock::Target& target);
/// Returns the locked version of a package, or an empty string.
std::string version_in(const std::optional<lock::Target>& target, const std::string& name);
/// Lists the packages that `after` has and `before` lacks.
Strings new_packages(const lock::Target& before, const lock::Target& after);
/// Tells whether a step meets the condition of `Remedy::is_gentle`.
bool is_gentle_step(const lock::Target& before, const lock::Target& after, const Remedy& remedy);

struct Cost {
  std::string action;             ///< This completes "it would ...".
  bool is_of_any_remedy = false;  ///< The problem's other remedies would cost the same.
};
/// Finds what a step would cost that is too much to spend unasked on a script that nobody may run. Compiling CUDA code
/// can take hours, and the main code may need what an older framework lacks.
std::optional<Cost> undue_cost(const lock::Target& before, const lock::Target& after, const Remedy& remedy);

}  // namespace gpuenv::fix
