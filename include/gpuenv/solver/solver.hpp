// PubGrub: finds candidates that break no incompatibility, or the incompatibilities that together
// leave none. It knows no package format and does no I/O.
#pragma once

#include <optional>
#include <vector>

#include "gpuenv/solver/term.hpp"

namespace gpuenv::solver {

/// Terms that must not all hold.
///
///     the manifest requires b     {not_in(b, wanted)}
///     a requires b                {in(a, versions), not_in(b, wanted)}
///     a constrains b              {in(a, versions), in(b, ~wanted)}
///     a requires b on Python 3.8  {in(a, versions), in(python, those), not_in(b, wanted)}
///     a requires b, or else c     {in(a, versions), not_in(b, wanted), not_in(c, wanted)}
struct Incompatibility {
  std::vector<Term> terms;
  std::size_t reason = 0;  // the provider's own number for it, handed back in a refusal
};

/// The candidate chosen for each package.
class Choices {
 public:
  [[nodiscard]] std::optional<std::size_t> of(PackageId package) const {
    return package < chosen_.size() ? chosen_[package] : std::nullopt;
  }
  void set(PackageId package, std::optional<std::size_t> candidate);

 private:
  std::vector<std::optional<std::size_t>> chosen_;
};

class Provider {
 public:
  virtual ~Provider() = default;

  /// Of the packages that must be installed, the lowest number is decided first; then the lowest id.
  virtual int priority(PackageId package, const CandidateSet& allowed) = 0;
  /// The best of `allowed`, which is never empty.
  virtual std::size_t choose(PackageId package, const CandidateSet& allowed, const Choices& so_far) = 0;
  /// Called each time before `candidate` is decided on. Returns whatever is known by now and was not
  /// returned before; it may concern any package. An incompatibility that depends on another
  /// package's choice must say so in a term, since that choice may be taken back.
  virtual std::vector<Incompatibility> discover(PackageId package, std::size_t candidate, const Choices& so_far) = 0;
};

struct Result {
  std::optional<Choices> solution;
  /// Without a solution: the reasons of the incompatibilities that the proof rests on, ascending.
  std::vector<std::size_t> reasons;
};

Result solve(Provider& provider, std::vector<Incompatibility> requirements);

}  // namespace gpuenv::solver
