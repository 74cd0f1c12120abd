// Counts the solver's work on problems in which it has to reject every release but the oldest.
#include <set>

#include "gpuenv/solver/solver.hpp"
#include "testing.hpp"

using namespace gpuenv::solver;

namespace {

enum Package : PackageId { url, top, middle, base };
enum class Shape { chain, diamond };

/// Each release of `top` needs the same release of `middle`. In a chain, that needs the same release of `base`, which
/// needs a `url` that is ruled out. In a diamond, `top` also needs the same `base`, and `middle` needs an older one.
class Layers final : public Provider {
 public:
  Layers(Shape shape, std::size_t releases, bool is_solvable)
      : shape_(shape), releases_(releases), working_(is_solvable ? releases - 1 : releases) {}

  Result solve() {
    return gpuenv::solver::solve(*this,
                                 {{{Term::not_in(url, only(1))}}, {{Term::not_in(top, ~CandidateSet(releases_))}}});
  }

  int priority(PackageId /*package*/, const CandidateSet& /*allowed*/) override { return 0; }
  std::size_t choose(PackageId /*package*/, const CandidateSet& allowed, const Choices& /*so_far*/) override {
    return allowed.front();
  }
  std::vector<Incompatibility> discover(PackageId package, std::size_t release, const Choices& /*so_far*/) override {
    if (!tried_.emplace(package, release).second) return {};
    const auto needs = [&](Package other, const CandidateSet& wanted) {
      return Incompatibility{{Term::in(package, only(release)), Term::not_in(other, wanted)}, tried_.size()};
    };
    if (package == top && shape_ == Shape::diamond) return {needs(middle, only(release)), needs(base, only(release))};
    if (package == top) return {needs(middle, only(release))};
    if (package == middle && shape_ == Shape::chain) return {needs(base, only(release))};
    if (release == working_) return {};
    if (package == base && shape_ == Shape::chain) return {needs(url, only(0))};
    if (package != middle) return {};
    CandidateSet older(releases_);
    if (release + 1 < releases_) older.insert(release + 1, releases_ - 1);
    return {needs(base, older)};
  }

 private:
  [[nodiscard]] CandidateSet only(std::size_t release) const { return CandidateSet::only(releases_, release); }

  Shape shape_;
  std::size_t releases_;
  std::size_t working_;
  std::set<std::pair<PackageId, std::size_t>> tried_;
};

}  // namespace

TEST_CASE("ten times the releases take at most twelve times the checks", "[solver]") {
  for (const Shape shape : {Shape::chain, Shape::diamond}) {
    for (const bool is_solvable : {true, false}) {
      CAPTURE(shape, is_solvable);
      const Result few = Layers(shape, 500, is_solvable).solve();
      const Result many = Layers(shape, 5000, is_solvable).solve();
      REQUIRE(many.solution.has_value() == is_solvable);
      if (many.solution) CHECK(many.solution->of(top) == 4999U);
      CHECK(few.checks >= 500);
      CHECK(many.checks <= 12 * few.checks);
    }
  }
}
