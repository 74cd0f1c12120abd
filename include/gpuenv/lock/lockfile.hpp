// The lockfile, gpuenv.lock, has all that is needed to build an environment. It names its sources without their URLs,
// so that each user can have other mirrors. docs/lock.md describes the file.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpuenv/base/sha256.hpp"
#include "gpuenv/base/value.hpp"
#include "gpuenv/lock/target.hpp"
#include "gpuenv/manifest/manifest.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::lock {

/// This is the newest format. A lockfile is written in the oldest one that can hold it, so that older releases of
/// gpuenv can read as many lockfiles as possible.
inline constexpr std::uint64_t format_version = 5;

struct Lockfile {
  std::string name;             // This is empty when the manifest gives none.
  Sha256 manifest;              // This is the fingerprint of the manifest that was locked.
  std::vector<Target> targets;  // Those of the default environment come first.
};

/// Returns the lockfile as if the environment `name` were its only one, and so its default one. An unknown name throws
/// Failure::input.
Lockfile in_environment(Lockfile lock, const std::string& name);

/// Returns the `location` that a lockfile has for a requirement, in which any token of a URL is masked.
std::string location_of(const manifest::DirectRequirement& requested);
/// Turns a package's `location` into an absolute path. A relative one starts from the directory of `beside`, which is
/// the manifest or the lockfile.
fs::path local_location(const std::string& location, const fs::path& beside);

/// Tells whether a path names one of gpuenv's lockfiles. Those end in `.lock`, as uv.lock and its kin also do.
bool is_lockfile(const fs::path& file);
/// Returns the path of a manifest's lockfile, such as `env.lock` for `env.yaml`. Where that name belongs to another
/// tool, it is `pixi.gpuenv.lock` for `pixi.toml`, or `uv.gpuenv.lock` for `uv.lock`.
fs::path path_beside(const fs::path& manifest);
inline constexpr std::uint64_t max_file_size = 64'000'000;

/// Reads and checks a lockfile. A mistake throws Failure::input, with its line.
Lockfile read_lockfile(const fs::path& file);
Lockfile parse_lockfile(const Value& document);
/// Returns the text of the lockfile. Equal lockfiles always give the same bytes.
std::string format_lockfile(const Lockfile& lock);

}  // namespace gpuenv::lock
