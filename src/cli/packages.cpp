#include "packages.hpp"

#include <algorithm>

namespace gpuenv::cli {

Value version_or_null(const std::optional<NumericVersion>& version) {
  return version ? Value(version->str()) : Value();
}

Value or_null(const std::string& text) {
  return text.empty() ? Value() : Value(text);
}

Strings stack_keys(const recipe::RecipeIndex& recipes) {
  Strings keys = recipes.component_names();
  keys.insert(keys.begin(), "python");
  return keys;
}

void add_packages(Value& list, const std::vector<lock::Package>& packages, const std::string& target,
                  const std::string& environment) {
  for (const lock::Package& package : packages) {
    Value entry = Value::map()
                      .set("name", package.name)
                      .set("version", package.version)
                      .set("kind", to_string(package.kind()))
                      .set("source", package.source());
    list.push(entry.set("file", package.file)
                  .set("sha256", package.sha256.hex())
                  .set("size", package.size)
                  .set("target", target)
                  .set_if_any("environment", environment));
  }
}

std::string describe_stack(const lock::Target& target) {
  Strings parts;
  for (const lock::Part& part : target.stack) parts.push_back(part.name + " " + part.version);
  if (const lock::Package* python = lock::find_package(target.packages, lock::Ecosystem::conda, "python")) {
    const auto frameworks = std::count_if(target.stack.begin(), target.stack.end(),
                                          [](const lock::Part& part) { return part.is_framework(); });
    parts.insert(parts.begin() + frameworks, "python " + python->version);
  }
  return join(parts, ", ");
}

std::string describe_unchecked(const resolve::Unchecked& unchecked) {
  Strings sentences;
  const auto say = [&](const std::set<std::string>& names, const std::string& reason) {
    if (names.empty()) return;
    sentences.push_back("Not checked against the hardware, since " + reason + ": " +
                        join(Strings(names.begin(), names.end()), ", "));
  };
  say(unchecked.uncovered, unchecked.uncovered.size() == 1 ? "no recipe covers it" : "no recipe covers them");
  say(unchecked.conda, "only 'gpuenv lock' reads conda's packages");
  return join(sentences, ".\n");
}

}  // namespace gpuenv::cli
