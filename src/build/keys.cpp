#include "gpuenv/build/keys.hpp"

#include <fmt/core.h>

#include "gpuenv/os/system.hpp"
#include "gpuenv/recipe/internal_table.hpp"

namespace gpuenv::build {
namespace {

/// Returns a text that identifies the source, the variables and, recursively, the build dependencies of a build.
std::string describe_build(const lock::Package& package) {
  std::string text = package.entry().hex() + package.build.subdirectory + " (";
  // Some backends take the version from git, and not from the files.
  if (const auto* git = package.from<lock::GitOrigin>()) text += git->commit + package.version + " ";
  if (package.from<lock::DirectoryOrigin>() != nullptr) text += package.version + " ";
  for (const auto& [name, value] : package.build.env) text += fmt::format("{}={}:{} ", name, value.size(), value);
  for (const lock::Package& tool : package.build.with) text += describe_build(tool);
  return text + ") ";
}

bool is_abi_package(const lock::Package& package) {
  static const Value table = recipe::internal_table("builds").required("abi-packages");
  static const recipe::NamePatterns conda(table.required("conda"));
  static const recipe::NamePatterns pypi(table.required("pypi"));
  return (package.is_conda() ? conda : pypi).match(package.name);
}

/// Tells whether `package` is compiled with or against `other`. The rest of the environment stays out of the key, so
/// that environments with the same stack share their compiled extensions.
bool affects_build(const lock::Package& other, const lock::Package& package, const lock::Target& target) {
  for (const lock::Part& part : target.stack) {
    if (part.ecosystem() == other.ecosystem() && contains(part.packages, other.name)) return true;
  }
  return other.toolkit || is_abi_package(other) || (!other.is_conda() && contains(package.build.inside, other.name));
}

}  // namespace

Sha256 build_key(const lock::Package& sdist, const std::vector<lock::Package>& python) {
  const lock::Package* interpreter = lock::find_package(python, lock::Ecosystem::conda, "python");
  if (interpreter == nullptr) throw Error(Failure::input, "the lockfile has " + sdist.file + ", but no Python");
  // Code from the host's compiler is tied to the host's glibc, and several hosts may share one store.
  return Sha256::of(fmt::format("{} {} {}", describe_build(sdist), interpreter->sha256.hex(),
                                os::glibc_version().value_or(NumericVersion()).str()));
}

Sha256 build_key(const lock::Package& package, const lock::Target& target) {
  Sha256 key = build_key(package, target.packages);
  if (package.build.is_isolated()) return key;
  std::string text = key.hex();
  for (const lock::Package& other : target.packages) {
    if (affects_build(other, package, target)) text += " " + other.entry().hex();
  }
  return Sha256::of(text);
}

}  // namespace gpuenv::build
