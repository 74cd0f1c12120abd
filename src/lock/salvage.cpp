#include "gpuenv/lock/salvage.hpp"

#include "target_reader.hpp"

namespace gpuenv::lock {
namespace {

Value without_packages(const Value& target) {
  Value rest = Value::map();
  for (const char* key : {"name", "environment", "host"}) rest.set_if_any(key, target[key]);
  return rest.set("packages", Value::list());
}

}  // namespace

Lockfile salvage_lockfile(std::string_view text, const fs::path& file) {
  const Value document = parse_yaml(text, file.string() + ", on one side of its conflicts");
  document.require_format(format_version);
  Lockfile lock;
  for (const Value& entry : document.required("targets").items()) {
    Target& target = lock.targets.emplace_back(read_target(without_packages(entry)));
    for (const Value& package : entry["packages"].items()) {
      try {
        target.packages.push_back(read_package(package));
      } catch (const Error&) {
        continue;
      }
    }
  }
  if (lock.targets.empty()) throw document["targets"].error("the lockfile has no targets");
  return lock;
}

}  // namespace gpuenv::lock
