// Fetches pages, metadata and sizes ahead of the solver.
//
// The solver asks one question at a time, and each may cost a round trip. The prefetcher guesses those questions. For a
// requirement it reads the page, picks the wheel that will probably be chosen, reads that wheel's metadata, and goes on
// with its requirements, all in the background. A whole tree then takes two round trips for each level of its depth.
//
// It only warms the provider's caches, and the solver never sees a guess. A wrong one costs a request, and the solution
// is the same whenever the answers arrive. It asks only the indexes that the solver would ask for the same requirement,
// so it tells no private name to a public index.
#pragma once

#include <memory>

#include "core/request.hpp"
#include "core/retry_state.hpp"
#include "core/visited.hpp"
#include "gpuenv/distribution/metadata_provider.hpp"
#include "gpuenv/python/interpreter.hpp"

namespace gpuenv::resolve {

/// One object serves one Python during one attempt.
class PypiPrefetcher {
 public:
  PypiPrefetcher(const ResolveRequest& request, const RetryState& retry, const python::Interpreter& interpreter,
                 distribution::MetadataProvider& metadata, std::shared_ptr<Visited> visited);

  /// Follows a requirement of a package that is on `index`, which is empty for one of the manifest.
  void follow(const python::Requirement& requirement, const std::string& index) const;
  /// Follows a framework whose build is known to be on its usual index.
  void follow_build(const python::Requirement& framework) const;
  /// Follows a wheel that the solver may come to try.
  void follow(const python::IndexFile& wheel, const std::string& index) const;
  /// Reads the page of a package of the previous lockfile, if the solver would still ask that index first.
  void follow_pin(const lock::Package& pin) const;

 private:
  struct Walk;

  distribution::MetadataProvider& metadata_;
  std::shared_ptr<const Walk> walk_;
};

/// Follows the manifest's requirements on the Python of its plan, while the solver is still busy with conda's packages.
void prefetch_planned(const ResolveRequest& request, distribution::MetadataProvider& metadata,
                      std::shared_ptr<Visited> visited);

}  // namespace gpuenv::resolve
