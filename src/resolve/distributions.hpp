#pragma once

#include <set>

#include "problem.hpp"

namespace gpuenv::resolve {

/// What has to be fetched, read or built to know a file: its metadata, digest and size, and what builds
/// it. The answers outlive restarts and are shared between targets.
class Distributions {
 public:
  explicit Distributions(const Services& services) : services_(services) {}

  [[nodiscard]] const Services& services() const { return services_; }

  /// A wheel's from the index if it can, else from the wheel. A source distribution's from PKG-INFO
  /// where that binds, else from its build backend.
  const python::Metadata& metadata(const Problem& problem, const std::string& source, const python::IndexFile& file,
                                   const conda::Record& python);
  /// The lock's entry, but for `depends`.
  lock::Package locked(const Problem& problem, const std::string& source, const python::IndexFile& file,
                       const conda::Record& python);
  /// Fills in digest and size: from the index (0 is no size), else from the lock's `pin`, else by asking the
  /// server.
  void measure(lock::Package& package, const std::string& url, std::optional<Sha256> sha256, std::uint64_t size,
               const lock::Package* pin);

  [[nodiscard]] Places& places() const;
  /// The file that stands for a project at a place of its own. Learning its name may take a build.
  const python::IndexFile& direct(const Problem& problem, const manifest::DirectWish& wish,
                                  const conda::Record& python);

  struct InsideBuild {
    std::vector<python::Requirement> requirements;
    bool needs_nvcc = false;
    bool has_recipe = false;
  };
  /// Nothing for a wheel, and for a source that is built in isolation.
  std::optional<InsideBuild> inside_build(const Problem& problem, const std::string& source,
                                          const python::IndexFile& file);

 private:
  struct Direct {
    Places::Project project;
    python::IndexFile file;  // its `link` is its key
  };
  /// A source distribution as this host builds it.
  struct HostBuild {
    lock::Package sdist;
    std::vector<lock::Package> python;
    Strings requirements;
  };

  const Workshop::Inspection& inspect(const std::string& source, const std::string& url, const std::string& file,
                                      const std::optional<Sha256>& sha256);
  /// Null for a file of an index.
  [[nodiscard]] const Direct* direct_of(const python::IndexFile& file) const;
  const Workshop::Inspection& inspection_of(const std::string& source, const python::IndexFile& file);
  std::string source_metadata(const Problem& problem, const std::string& source, const python::IndexFile& file,
                              const conda::Record& python);
  std::string metadata_inside(const Problem& problem, const lock::Package& package, const InsideBuild& build);
  void begin_building(const std::string& file);
  std::string wheel_metadata(const std::string& source, const python::IndexFile& file);
  lock::Package bare_entry(const Problem& problem, const std::string& source, const python::IndexFile& file);
  const HostBuild& host_build(const Problem& problem, const std::string& source, const python::IndexFile& file,
                              const conda::Record& python);
  std::vector<lock::Package> solve_build(const Problem& problem, const lock::Package& sdist,
                                         const Strings& requirements, const gpu::HostFacts& host,
                                         const conda::Record& python);

  const Services& services_;
  std::map<std::string, Workshop::Inspection> inspections_;  // by URL
  std::map<std::string, python::Metadata> metadata_;
  std::map<std::string, Direct> directs_;
  std::map<std::string, HostBuild> host_builds_;
  std::chrono::steady_clock::time_point last_sign_of_life_ = std::chrono::steady_clock::now();
  Strings being_built_;  // to find cycles
};

}  // namespace gpuenv::resolve
