// How a manifest becomes one PubGrub problem.
//
// The hard part of a GPU environment is that its choices are tangled across ecosystems. TensorFlow's version decides
// the CUDA version, which the driver and the GPU limit, and which decides a conda package; it also decides the Python
// version, which decides the wheels of everything else. Solving these in stages would commit to answers that a later
// stage cannot undo. So gpuenv puts all of them into one solve, and PubGrub (gpuenv/solver/solver.hpp) backtracks
// across them as it would across the packages of one index.
//
// PubGrub knows only numbered packages with numbered candidates, and incompatibilities between them. A
// `SolverPackage` gives those numbers a meaning. It may be a real package, such as conda's `python`, or a decision
// that is not a package at all, such as where CUDA comes from. The `DependencyProvider` in this file owns the
// packages, passes the solver's questions on to them, and keeps a `Reason` for each incompatibility, from which
// report/ explains a conflict.
//
// Everything is lazy. A package is created when an incompatibility first names it, and a candidate's dependencies are
// added when the solver is about to choose it. That is what keeps a solve from fetching the whole index.
//
// A worked example
//
//     framework: tensorflow 2.5
//     pip: [pandas]
//     targets: {lab: {driver: 535, gpus: [H100]}}
//
// Attempt 1. The manifest requires the framework TensorFlow in {2.5}. As that package is created, it rules out what
// the hardware cannot run. TensorFlow 2.5 has no machine code for an H100, and would start slowly from PTX. That is
// legal but unwelcome, and PubGrub has no notion of "unwelcome": it finds a solution, not the best one. So such
// candidates start out forbidden, by a *soft constraint*. Here the solver at once proves that there is no solution.
// The proof rests on a soft constraint, so that constraint is relaxed in the `RetryState`, and the solve begins again.
//
// Attempt 2. TensorFlow 2.5 is chosen, and adds its dependencies: Python 3.6 to 3.9, CUDA 11 and cuDNN 8. The versions
// that it was tested with, CUDA 11.2 and cuDNN 8.1, would need PTX too. Their soft constraints still stand, since no
// proof has rested on them, so the solver takes CUDA 11.8 and cuDNN 8.9. Packages are decided in the order of their
// `Stage`: frameworks, the components' versions, the components' sources, Python, conda packages, and then Python
// packages. What is decided earlier keeps its preferred candidate longer.
//
// Up to here `gpuenv plan` and `gpuenv lock` do the same, with stack/ alone. `lock` also registers the *rules* of
// conda/, pypi/ and vendor/, which tie the stack to real packages: choosing conda as the source of CUDA 11.8 requires
// `cudatoolkit 11.8.*`, and choosing TensorFlow 2.5 requires the wheel `tensorflow==2.5.*`. Rules are how the stack
// can lead to packages without knowing about them.
//
// The solver now tries the newest pandas. It needs a newer NumPy than TensorFlow allows, so PubGrub rules it out and
// tries an older one. After several such misses, pandas asks to be decided before the packages that it keeps losing
// to. It notes that in the `RetryState` and throws `Restart`.
//
// Attempt 3 goes the same way, and on to a pandas that is old enough. The lock writer then reads the solution, and
// warns of the slow start. tests/resolve/resolve_test.cpp runs this example.
//
// Restarts
//
// The solver requires that a package's list of candidates never changes, and that an incompatibility stays true. Some
// things that are learned during a solve break that: a framework's own index has been opened and has more releases;
// conda turns out to install a Python package, which gives that package another candidate; a package turns out to be
// on a private index. In each case the fact goes into the `RetryState`, and `Restart` throws the attempt away. The
// next attempt knows the fact from the start. The state only grows and each fact causes one restart, so this ends.
// An attempt is cheap, because all that was fetched or built is cached outside it.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "core/reason.hpp"
#include "core/request.hpp"
#include "core/retry_state.hpp"
#include "core/solver_package.hpp"

namespace gpuenv::resolve {

/// A package of a solution, with the candidate that was chosen for it.
template <class Package>
struct Chosen {
  Package& package;
  std::size_t candidate = 0;
};

/// The result of one attempt. It has a solution, or else the reasons that together rule every solution out.
struct Outcome {
  std::optional<Choices> solution;
  std::vector<const Reason*> conflict;
};

class DependencyProvider final : private solver::Provider {
 public:
  DependencyProvider(const ResolveRequest& request, RetryState& retry) : request_(request), retry_(retry) {}

  [[nodiscard]] const ResolveRequest& request() const { return request_; }
  [[nodiscard]] RetryState& retry() const { return retry_; }

  // Packages

  /// Returns null when nothing has named the package yet.
  [[nodiscard]] SolverPackage* find(const PackageKey& key) const;
  /// Returns the package of this type and name. At first use it is constructed from `arguments`.
  template <class Package, class... Arguments>
  Package& get(const std::string& name, Arguments&&... arguments) {
    const PackageKey key{Package::kind, name};
    SolverPackage* known = find(key);
    return static_cast<Package&>(
        known != nullptr ? *known : add(key, std::make_unique<Package>(std::forward<Arguments>(arguments)...)));
  }
  /// Lists the packages of one type that `choices` has decided, in the order in which they were created.
  template <class Package>
  [[nodiscard]] std::vector<Chosen<Package>> chosen(const Choices& choices) const {
    std::vector<Chosen<Package>> found;
    for (const Entry& entry : packages_) {
      if (const auto candidate = choices.of(entry.package->id); candidate && entry.kind == Package::kind) {
        found.push_back({static_cast<Package&>(*entry.package), *candidate});
      }
    }
    return found;
  }

  // Rules

  /// Runs `action` once something else has brought that package in. If nothing does, it is never fetched.
  void when_present(const PackageKey& key, std::function<void()> action);
  /// Calls `rule(package, candidate, so_far)` each time that a package of this type has added its own dependencies.
  template <class Package, class Function>
  void add_rule(Function rule) {
    rules_.emplace(Package::kind, [rule](SolverPackage& package, std::size_t candidate, const Choices& so_far) {
      rule(static_cast<Package&>(package), candidate, so_far);
    });
  }

  // Incompatibilities

  /// Rules out that the reason's subject has one of its `versions` while all of `others` hold.
  void forbid(Reason reason, std::vector<Term> others = {});
  /// Makes the reason's subject need one of `wanted` from `object`, whenever all of `conditions` hold.
  void require(Reason reason, const SolverPackage& object, const CandidateSet& wanted,
               std::vector<Term> conditions = {});
  /// Forbids the same as `forbid`, but only until a proof shows that nothing works without it.
  void discourage(const SoftConstraint& constraint, Reason reason, std::vector<Term> others = {});

  /// Runs the solver. If the conflict rests on soft constraints, this relaxes them and throws `Restart`.
  Outcome solve();
  /// Once there is a solution, this returns what ruled out other candidates of one of its packages.
  [[nodiscard]] std::vector<const Reason*> reasons_against(const SolverPackage& package,
                                                           const CandidateSet& candidates) const;

 private:
  struct Entry {
    PackageKind kind;
    std::unique_ptr<SolverPackage> package;
  };
  using Rule = std::function<void(SolverPackage&, std::size_t, const Choices&)>;

  SolverPackage& add(const PackageKey& key, std::unique_ptr<SolverPackage> package);
  bool relax(const std::vector<const Reason*>& conflict, bool last_resorts);

  int priority(solver::PackageId package, const CandidateSet& allowed) override;
  std::size_t choose(solver::PackageId package, const CandidateSet& allowed, const Choices& so_far) override;
  std::vector<solver::Incompatibility> discover(solver::PackageId package, std::size_t candidate,
                                                const Choices& so_far) override;

  const ResolveRequest& request_;
  RetryState& retry_;
  std::vector<Entry> packages_;  // The index is the package's id.
  std::map<PackageKey, SolverPackage*> by_key_;
  std::multimap<PackageKey, std::function<void()>> waiting_;
  std::multimap<PackageKind, Rule> rules_;
  std::deque<Reason> reasons_;
  std::vector<solver::Incompatibility> pending_;  // The solver has not yet been given these.
  solver::Result result_;
};

/// Calls `attempt` with a fresh provider until it returns, and so does not throw `Restart`.
template <class Attempt>
auto with_restarts(const ResolveRequest& request, Attempt attempt) {
  for (RetryState retry;;) {
    try {
      DependencyProvider provider(request, retry);
      return attempt(provider);
    } catch (const Restart&) {
      continue;
    }
  }
}

}  // namespace gpuenv::resolve
