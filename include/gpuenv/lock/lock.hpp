// gpuenv.lock: all that is needed to build an environment, and no address. docs/lock.md describes it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpuenv/base/sha256.hpp"
#include "gpuenv/base/value.hpp"
#include "gpuenv/gpu/fit.hpp"
#include "gpuenv/manifest/manifest.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::lock {

/// The newest. A lock is written in the oldest format that can hold it.
inline constexpr std::uint64_t format_version = 3;

enum class Kind { conda, wheel, sdist, archive, git, path };
std::string to_string(Kind kind);

struct Package {
  std::string name;
  std::string version;
  Kind kind = Kind::conda;
  std::string source;
  std::string file;
  Sha256 sha256;
  std::uint64_t size = 0;
  Strings depends;  // MatchSpecs or PEP 508, as the kind has them

  // Of conda packages only.
  std::string subdir;
  std::string build;
  Strings constrains;
  std::string site_packages;

  // Of source distributions only.
  std::vector<Package> build_with;
  TextMap build_env;

  std::string place;  // of its index, under a source that has several: "cu118"; an archive's folder

  // Of what comes from no source: a URL, or a path relative to the lock.
  std::string location;  // with `***` in place of a URL's secrets
  std::string ref;       // that the manifest names
  std::string commit;
  std::string subdirectory;
  bool editable = false;
  /// Of a folder's files at installation. Its `sha256` is only of those that define the project.
  std::optional<Sha256> content;
  fs::path folder;  // where it is on this machine, if that is known; never written

  /// The projects that build it, if it is built inside the environment instead of among `build_with`.
  Strings build_in;
  std::uint64_t job_memory = 0;  // GB that one compiler process takes; 0 when unknown
  bool toolkit = false;          // it adds to CUDA_HOME, beside the components
  std::string secret_url;        // the whole `location`, where an earlier release's lockfile has it; never written

  [[nodiscard]] bool is_conda() const { return kind == Kind::conda; }
  [[nodiscard]] bool is_python() const { return kind != Kind::conda && kind != Kind::archive; }
  /// Whether a wheel has to be built from it.
  [[nodiscard]] bool is_built() const { return is_python() && kind != Kind::wheel; }
  /// Its entry in the store.
  [[nodiscard]] const Sha256& entry() const { return content ? *content : sha256; }
  /// "pypi", "pytorch/cu118".
  [[nodiscard]] std::string index() const { return place.empty() ? source : source + "/" + place; }
};

/// What provides a component.
enum class Provider { conda, wheels, framework, archives };
std::string to_string(Provider provider);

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

  Provider from = Provider::conda;  // of components only

  [[nodiscard]] bool is_framework() const { return !module.empty(); }
  /// Whether `packages` names conda packages.
  [[nodiscard]] bool is_conda() const { return !is_framework() && from == Provider::conda; }
};

struct Target {
  std::string name;
  gpu::HostFacts host;  // what was assumed
  gpu::Needs needs;     // what the solution needs of any host
  std::vector<Part> stack;
  TextMap env;
  std::vector<Package> packages;
  bool full_toolkit = false;

  [[nodiscard]] const Part* part(std::string_view part_name) const;
  /// In the order of the part's `packages`.
  [[nodiscard]] std::vector<const Package*> packages_of(const Part& of) const;
};

struct Lock {
  std::string name;  // empty when the manifest gives none
  Sha256 manifest;   // its fingerprint
  std::vector<Target> targets;
};

/// Null when there is none.
const Package* find_package(const std::vector<Package>& packages, bool conda, std::string_view name);
/// Conda packages by name, then Python ones by name: the order in a lock.
void sort_packages(std::vector<Package>& packages);

/// The `location` that a lockfile gives it.
std::string location_of(const manifest::DirectWish& wish);
/// A package's `location` on this machine. `beside` is the manifest or the lock.
fs::path local_location(const std::string& location, const fs::path& beside);

/// `env.lock` for `env.yaml`.
fs::path path_beside(const fs::path& manifest);
inline constexpr std::uint64_t max_file_size = 64'000'000;

/// Whatever is wrong with the file is Failure::input, with its line.
Lock read_lock(const fs::path& file);
Lock parse_lock(const Value& document);
/// The same bytes for the same lock.
std::string format_lock(const Lock& lock);

}  // namespace gpuenv::lock
