#include "gpuenv/workflow/why.hpp"

#include "gpuenv/python/requirement.hpp"

namespace gpuenv::workflow {

std::vector<std::size_t> packages_named(const std::string& name, const lock::Target& target) {
  const lock::Part* part = target.part(lower(name));
  std::vector<std::size_t> found;
  Strings names;
  for (std::size_t i = 0; i < target.packages.size(); ++i) {
    const std::string& each = names.emplace_back(target.packages[i].name);
    if (python::normalize_name(each) == python::normalize_name(name) ||
        (part != nullptr && contains(part->packages, each))) {
      found.push_back(i);
    }
  }
  if (found.empty()) {
    throw Error(Failure::input, "there is no package '" + name + "' here").with_hint(did_you_mean(name, names));
  }
  return found;
}

}  // namespace gpuenv::workflow
