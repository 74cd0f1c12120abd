// A built wheel is kept under a digest of all that decides what it holds.
#include <fmt/core.h>

#include "gpuenv/build/builder.hpp"
#include "gpuenv/os/system.hpp"

namespace gpuenv::build {
namespace {

std::string describe_build(const lock::Package& package) {
  std::string text = package.entry().hex() + package.build.subdirectory + " (";
  // Some backends take the version from git, and not from the files.
  if (const auto* git = package.from<lock::GitOrigin>()) text += git->commit + package.version + " ";
  if (package.kind() == lock::Kind::path) text += package.version + " ";
  for (const auto& [name, value] : package.build.env) text += fmt::format("{}={}:{} ", name, value.size(), value);
  for (const lock::Package& tool : package.build.with) text += describe_build(tool);
  return text + ") ";
}

/// Not the other packages, so that environments which share a stack share its extensions.
bool shapes(const lock::Package& other, const lock::Package& package, const lock::Target& target) {
  for (const lock::Part& part : target.stack) {
    if (part.ecosystem() == other.ecosystem() && contains(part.packages, other.name)) return true;
  }
  if (other.is_conda()) return other.toolkit || other.name == "gxx" || other.name.starts_with("sysroot_");
  return other.toolkit || other.name == "numpy" || contains(package.build.inside, other.name);
}

}  // namespace

Sha256 build_key(const lock::Package& sdist, const Builder::Python& python) {
  const lock::Package* interpreter = lock::find_package(python, lock::Ecosystem::conda, "python");
  if (interpreter == nullptr) throw Error(Failure::input, "the lock has " + sdist.file + ", but no Python");
  // What the host's compiler makes is tied to the host's glibc, and a home may serve several hosts.
  return Sha256::of(fmt::format("{} {} {}", describe_build(sdist), interpreter->sha256.hex(),
                                os::glibc_version().value_or(NumericVersion()).str()));
}

Sha256 build_key(const lock::Package& package, const lock::Target& target) {
  Sha256 key = build_key(package, target.packages);
  if (package.build.is_isolated()) return key;
  std::string text = key.hex();
  for (const lock::Package& other : target.packages) {
    if (shapes(other, package, target)) text += " " + other.entry().hex();
  }
  return Sha256::of(text);
}

}  // namespace gpuenv::build
