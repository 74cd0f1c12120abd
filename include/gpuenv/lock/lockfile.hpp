// gpuenv.lock: all that is needed to build an environment, and no address. docs/lock.md describes it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpuenv/base/sha256.hpp"
#include "gpuenv/base/value.hpp"
#include "gpuenv/lock/package.hpp"
#include "gpuenv/manifest/manifest.hpp"
#include "gpuenv/nvidia/fit.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::lock {

/// The newest. A lock is written in the oldest format that can hold it.
inline constexpr std::uint64_t format_version = 3;

/// A framework or component, with what its recipe says about installing and checking it.
struct Part {
  std::string name;
  std::string version;
  Strings packages;   // that provide a component; the projects of a framework
  Strings libraries;  // that it provides or opens

  // Of frameworks only.
  std::string module;
  Strings constraints;
  TextMap env;         // values may hold ${VARIABLE}
  std::string verify;  // a team's recipe travels along; a built-in one is looked up by name

  recipe::ComponentSource from = recipe::ComponentSource::conda;  // of components only

  [[nodiscard]] bool is_framework() const { return !module.empty(); }
  /// Returns the ecosystem of the names in `packages`.
  [[nodiscard]] Ecosystem ecosystem() const;
  [[nodiscard]] bool is_conda() const { return ecosystem() == Ecosystem::conda; }
};

struct Target {
  std::string name;
  nvidia::TargetHost host;  // what was assumed
  nvidia::Needs needs;      // what the solution needs of any host
  std::vector<Part> stack;
  TextMap env;
  std::vector<Package> packages;
  bool full_toolkit = false;

  [[nodiscard]] const Part* part(std::string_view part_name) const;
  /// In the order of the part's `packages`.
  [[nodiscard]] std::vector<const Package*> packages_of(const Part& of) const;
};

struct Lockfile {
  std::string name;  // empty when the manifest gives none
  Sha256 manifest;   // its fingerprint
  std::vector<Target> targets;
};

/// The `location` that a lockfile gives it.
std::string location_of(const manifest::DirectRequirement& requested);
/// A package's `location` on this machine. `beside` is the manifest or the lock.
fs::path local_location(const std::string& location, const fs::path& beside);

/// `env.lock` for `env.yaml`.
fs::path path_beside(const fs::path& manifest);
inline constexpr std::uint64_t max_file_size = 64'000'000;

/// Whatever is wrong with the file is Failure::input, with its line.
Lockfile read_lockfile(const fs::path& file);
Lockfile parse_lockfile(const Value& document);
/// The same bytes for the same lock.
std::string format_lockfile(const Lockfile& lock);

}  // namespace gpuenv::lock
