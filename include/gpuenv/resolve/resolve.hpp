// From a manifest to a lock: one PubGrub search a target, over recipes, conda packages and Python
// packages together. docs/solver.md describes the policy.
#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/lock/lock.hpp"
#include "gpuenv/manifest/manifest.hpp"
#include "gpuenv/resolve/catalog.hpp"

namespace gpuenv::resolve {

/// The work that takes a store or a build, which the resolver has neither of.
class Workshop {
 public:
  struct Inspection {
    Sha256 sha256;
    std::uint64_t size = 0;
    std::string metadata;        // METADATA or PKG-INFO
    Strings build_requirements;  // that a source distribution declares
    /// With the requirements that the source lists anywhere, although they do not bind its build.
    std::string listed_metadata;
    Strings implied_requirements;  // that a build inside the environment takes besides
    bool imports_framework = false;
    bool has_cuda = false;  // files for nvcc
  };

  virtual ~Workshop() = default;

  /// Downloads a file and reads it. None of its code runs.
  virtual Inspection inspect(const std::string& source, const std::string& url, const std::string& file,
                             const std::optional<Sha256>& sha256) = 0;
  /// These run the build backend of `sdist`, which was inspected, among its `build_with`, on the conda
  /// packages `python`.
  virtual Strings further_build_requirements(const lock::Package& sdist, const std::vector<lock::Package>& python) = 0;
  virtual std::string build_metadata(const lock::Package& sdist, const std::vector<lock::Package>& python) = 0;
};

/// The same for what comes from no source, and for builds that need the stack.
class Places {
 public:
  struct Supplied {
    lock::Package package;
    std::optional<Dotted> built_for;  // the CUDA
    std::string platform;             // empty when unknown
  };
  struct Project {
    lock::Package package;  // without name and version
    Workshop::Inspection inspection;
  };

  virtual ~Places() = default;
  /// Each `pin` is the lock's entry for the same place, or null.
  virtual Supplied read_supplied(const std::string& component, const std::string& file, const lock::Package* pin) = 0;
  virtual Project fetch_project(const manifest::DirectWish& wish, const lock::Package* pin) = 0;
  /// Runs the build backend of `package` in an installation of `target`.
  virtual std::string metadata_inside(const lock::Package& package, const lock::Target& target) = 0;
};

struct Services {
  Catalog& catalog;
  Workshop& workshop;
  Reporter& reporter;
  gpu::HostFacts build_host;  // where the workshop runs
  Places* places = nullptr;
};

/// Keeps each pin of `previous` (which may be null) that still fits. Throws Failure::no_solution with
/// the chain of reasons.
lock::Lock resolve(const manifest::Manifest& manifest, const std::vector<manifest::Target>& targets,
                   const lock::Lock* previous, const Services& services);

}  // namespace gpuenv::resolve
