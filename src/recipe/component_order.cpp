#include "component_order.hpp"

#include <algorithm>

namespace gpuenv::recipe {
namespace {

/// Each of `blocked` uses another of them, so following the uses must come back to a component already seen.
Strings circle_among(const Strings& blocked, const std::map<std::string, Strings>& uses) {
  Strings path;
  std::string next = blocked.front();
  while (!contains(path, next)) {
    path.push_back(next);
    next = *std::ranges::find_first_of(uses.at(next), blocked);
  }
  path.erase(path.begin(), std::ranges::find(path, next));
  path.push_back(next);
  return path;
}

}  // namespace

ComponentOrder order_components(Strings names, const std::map<std::string, Strings>& uses) {
  ComponentOrder order;
  const auto is_ready = [&](const std::string& name) {
    return std::ranges::all_of(uses.at(name), [&](const std::string& used) { return contains(order.names, used); });
  };
  while (!names.empty()) {
    const auto ready = std::ranges::find_if(names, is_ready);
    if (ready == names.end()) return {.circle = circle_among(names, uses)};
    order.names.push_back(std::move(*ready));
    names.erase(ready);
  }
  return order;
}

}  // namespace gpuenv::recipe
