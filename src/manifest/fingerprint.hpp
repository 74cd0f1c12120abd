#pragma once

#include <set>
#include <string>

#include "gpuenv/manifest/environment.hpp"
#include "gpuenv/nvidia/host.hpp"

namespace gpuenv::manifest {

/// Builds a manifest's fingerprint, which is the digest of one line for each thing that it asks for. The lines are
/// sorted, so their order in the manifest does not matter. A key that is absent or at its default must add no line, so
/// that a new key leaves the fingerprints of existing manifests as they are.
class Fingerprint {
 public:
  /// Adds a line. Each field is prefixed with its length, so that no two lists of fields give the same line.
  void add(const Strings& fields);
  /// `scope` is empty for the top level of the manifest, and otherwise identifies a target.
  void add_requirements(const std::string& scope, const Requirements& requirements);
  /// The default environment adds the same lines as a manifest that asks for the same without `environments`.
  void add_environment(const Environment& environment);

  [[nodiscard]] Sha256 digest() const;

 private:
  void add_host(const std::string& scope, const nvidia::TargetHost& host);

  std::set<std::string> lines_;
};

/// Returns the clauses in lower case and in sorted order, so that ">1,<3" and "<3, >1" give the same text.
std::string canonical(const python::SpecifierSet& specifiers);

}  // namespace gpuenv::manifest
