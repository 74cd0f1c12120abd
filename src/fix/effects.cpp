#include "effects.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "history.hpp"

namespace gpuenv::fix {
namespace {

bool is_about(const Remedy& remedy, const std::string& name) {
  return std::ranges::any_of(remedy.changes, [&](const Change& change) { return change.subject == name; });
}

bool is_about(const Remedy& remedy, const lock::Part& part) {
  return std::ranges::any_of(part.packages, [&](const std::string& name) { return is_about(remedy, name); });
}

/// Lists the frameworks that a remedy moves without being about them.
std::vector<lock::Part> frameworks_moved(const lock::Target& before, const lock::Target& after, const Remedy& remedy) {
  std::vector<lock::Part> moved;
  std::ranges::copy_if(before.stack, std::back_inserter(moved), [&](const lock::Part& part) {
    return part.is_framework() && !is_about(remedy, part) &&
           (after.part(part.name) == nullptr || after.part(part.name)->version != part.version);
  });
  return moved;
}

}  // namespace

bool is_about_the_stack(const Remedy& remedy, const lock::Target& target) {
  return is_about(remedy, "python") || std::ranges::any_of(target.stack, [&](const lock::Part& part) {
           return part.is_framework() && is_about(remedy, part);
         });
}

std::string version_in(const std::optional<lock::Target>& target, const std::string& name) {
  const lock::Package* package = target ? find_locked(*target, name) : nullptr;
  return package != nullptr ? package->version : "";
}

Strings new_packages(const lock::Target& before, const lock::Target& after) {
  Strings names;
  for (const lock::Package& package : after.packages) {
    if (find_locked(before, package.name) == nullptr) names.push_back(package.name);
  }
  return names;
}

bool is_gentle_step(const lock::Target& before, const lock::Target& after, const Remedy& remedy) {
  if (!frameworks_moved(before, after, remedy).empty()) return false;
  if (is_about(remedy, "python")) return true;
  return minor_of(version_in(before, "python")) == minor_of(version_in(after, "python")) &&
         std::ranges::none_of(after.packages, [&](const lock::Package& package) {
           const lock::Package* old = find_locked(before, package.name);
           return package.is_built() && old != nullptr && !old->is_built() && !is_about(remedy, package.name);
         });
}

std::optional<Cost> undue_cost(const lock::Target& before, const lock::Target& after, const Remedy& remedy) {
  if (after.full_toolkit && !before.full_toolkit) return Cost{"compile CUDA code", true};
  for (const lock::Part& old : frameworks_moved(before, after, remedy)) {
    const lock::Part* part = after.part(old.name);
    if (part != nullptr && minor_of(part->version) < minor_of(old.version)) {
      return Cost{fmt::format("take {} back from {} to {}", old.name, old.version, part->version)};
    }
  }
  return std::nullopt;
}

}  // namespace gpuenv::fix
