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

 private:
  /// A source distribution as this host builds it.
  struct HostBuild {
    lock::Package sdist;
    std::vector<lock::Package> python;
    Strings requirements;
  };

  const Workshop::Inspection& inspect(const std::string& source, const std::string& url, const std::string& file,
                                      const std::optional<Sha256>& sha256);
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
  std::map<std::string, HostBuild> host_builds_;
  std::chrono::steady_clock::time_point last_sign_of_life_ = std::chrono::steady_clock::now();
  Strings being_built_;  // to find cycles
};

}  // namespace gpuenv::resolve
