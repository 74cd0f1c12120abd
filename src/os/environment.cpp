#include "gpuenv/os/environment.hpp"

#include "gpuenv/base/text.hpp"

namespace gpuenv::os {

std::string lookup(const Environment& environment, const std::string& name) {
  const auto found = environment.find(name);
  return found == environment.end() ? "" : found->second;
}

std::string expand_variables(std::string_view text, const Environment& environment) {
  std::string expanded;
  while (contains(cut(text, "${").second, "}")) {
    const auto [before, after] = cut(text, "${");
    const auto [name, rest] = cut(after, "}");
    expanded.append(before).append(lookup(environment, std::string(name)));
    text = rest;
  }
  return std::string(trim(expanded.append(text)));
}

}  // namespace gpuenv::os
