// An implementation of PubGrub. It finds candidates that break no incompatibility, or else the incompatibilities that
// together leave no solution. It knows no package format and does no I/O.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "gpuenv/solver/choices.hpp"
#include "gpuenv/solver/term.hpp"

namespace gpuenv::solver {

/// A set of terms that must not all hold at once. Every kind of dependency can be stated as one:
///
///     the manifest requires b     {not_in(b, wanted)}
///     a requires b                {in(a, versions), not_in(b, wanted)}
///     a constrains b              {in(a, versions), in(b, ~wanted)}
///     a requires b on Python 3.8  {in(a, versions), in(python, those), not_in(b, wanted)}
///     a requires b, or else c     {in(a, versions), not_in(b, wanted), not_in(c, wanted)}
struct Incompatibility {
  std::vector<Term> terms;
  std::size_t reason = 0;  // This is the provider's own number, which is handed back if there is a conflict.
};

/// Tells the solver about packages as it reaches them, and chooses among their candidates.
class Provider {
 public:
  virtual ~Provider() = default;

  /// Ranks a package that must be installed. The lowest number is decided first, and a tie goes to the lowest id.
  virtual int priority(PackageId package, const CandidateSet& allowed) = 0;
  /// Returns the best candidate among `allowed`, which is never empty.
  virtual std::size_t choose(PackageId package, const CandidateSet& allowed, const Choices& so_far) = 0;
  /// Returns the incompatibilities that are known by now and were not returned before, which may concern any package.
  /// The solver calls this before each decision, and decides on `candidate` only if the result is empty. An
  /// incompatibility that depends on another package's choice must say so in a term, since that choice may be undone.
  virtual std::vector<Incompatibility> discover(PackageId package, std::size_t candidate, const Choices& so_far) = 0;
};

struct Result {
  std::optional<Choices> solution;
  /// When there is no solution, these are the reasons of the incompatibilities that prove it, in ascending order.
  std::vector<std::size_t> reasons;
  /// When there is a solution, this returns the reasons that ruled out any of `candidates` before their package was
  /// decided. It returns none for a candidate that was only passed over.
  std::function<std::vector<std::size_t>(PackageId package, const CandidateSet& candidates)> reasons_against;
  /// This counts how often the search compared an incompatibility with its assignments, which is most of its work.
  std::size_t checks = 0;
};

Result solve(Provider& provider, std::vector<Incompatibility> requirements);

}  // namespace gpuenv::solver
