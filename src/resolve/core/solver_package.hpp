#pragma once

#include <optional>
#include <set>
#include <string>
#include <tuple>

#include "gpuenv/solver/solver.hpp"

namespace gpuenv::resolve {

using solver::CandidateSet;
using solver::Choices;
using solver::Term;

/// There is one kind for each final class of `SolverPackage`, which has it as its constant `kind`.
enum class PackageKind {
  framework,
  extension,
  component,
  component_source,
  compiler,
  python_series,
  conda,
  conda_extra,
  pypi_root,
  pypi,
  extra,
};

struct PackageKey {
  PackageKind kind;
  std::string name;

  bool operator<(const PackageKey& other) const { return std::tie(kind, name) < std::tie(other.kind, other.name); }
};

/// The order in which packages are decided. What is decided earlier keeps its preferred candidate longer.
enum class Stage {
  framework,
  extension,
  component,
  component_source,
  compiler,
  python,
  conda,
  pypi_root,
  pypi,
  extra,
  last
};

struct Priority {
  Stage stage;
  int rank = 0;  // Within a stage a lower rank goes first, and among equals the package that was created first.
};

/// One of the solver's packages. It offers candidates, says which of them it prefers, and adds their dependencies.
/// It does no I/O of its own, writes no message, and has no part in writing the lockfile.
class SolverPackage {
 public:
  virtual ~SolverPackage() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  /// Returns the number of candidates, which never changes. They are ordered roughly from newest to oldest.
  [[nodiscard]] virtual std::size_t size() const = 0;
  /// The result is empty for a package whose candidates are not versions.
  [[nodiscard]] virtual std::string version(std::size_t /*candidate*/) const { return ""; }
  /// Returns the text for several candidates, if they are ranges that cannot be listed like versions.
  [[nodiscard]] virtual std::optional<std::string> span(const CandidateSet& /*candidates*/) const { return {}; }
  /// Returns the name that tells a candidate from others of its version in a report, such as "cu118".
  [[nodiscard]] virtual std::string variant(std::size_t /*candidate*/) const { return ""; }
  /// Returns false for a candidate that stands for all the releases that a recipe does not list.
  [[nodiscard]] virtual bool is_known(std::size_t /*candidate*/) const { return true; }

  [[nodiscard]] virtual Priority priority(const CandidateSet& allowed) const = 0;
  /// Returns the preferred one of `allowed`, which is never empty. All version preferences live in these functions.
  /// This is called again after each rejected candidate, so a package that may have thousands keeps a `Ranking`.
  virtual std::size_t choose(const CandidateSet& allowed, const Choices& /*so_far*/) { return allowed.front(); }

  /// Adds what holds whichever candidate is tried. It is called once, when the package is created.
  virtual void add_constraints() {}
  /// Adds what `candidate` needs. It is called before each decision, and must not add the same thing twice.
  virtual void add_dependencies(std::size_t /*candidate*/, const Choices& /*so_far*/) {}
  /// Returns true the first time for each `key`, which lets dependencies and rules be added only once.
  bool first_time(const std::string& key) { return added_.insert(key).second; }

  template <class Predicate>
  [[nodiscard]] CandidateSet where(Predicate holds) const {
    return CandidateSet::where(size(), holds);
  }
  [[nodiscard]] CandidateSet none() const { return CandidateSet(size()); }
  [[nodiscard]] CandidateSet all() const { return ~none(); }
  [[nodiscard]] CandidateSet only(std::size_t candidate) const { return CandidateSet::only(size(), candidate); }
  [[nodiscard]] Term in(CandidateSet candidates) const { return Term::in(id, std::move(candidates)); }
  [[nodiscard]] Term not_in(const CandidateSet& candidates) const { return Term::not_in(id, candidates); }

  solver::PackageId id = 0;

 private:
  std::set<std::string> added_;
};

}  // namespace gpuenv::resolve
