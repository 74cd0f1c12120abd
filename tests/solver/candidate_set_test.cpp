// Holds the compressed sets against plain lists of their members.
#include "gpuenv/solver/candidate_set.hpp"

#include <random>
#include <set>

#include "testing.hpp"

using gpuenv::solver::CandidateSet;

namespace {

using Members = std::vector<std::size_t>;

/// Inserts a few long and short ranges into both sets, in no order.
CandidateSet random_set(std::mt19937& random, std::size_t universe, std::set<std::size_t>& plain) {
  CandidateSet set(universe);
  for (std::size_t ranges = universe > 0 ? random() % 6 : 0; ranges > 0; --ranges) {
    const std::size_t first = random() % universe;
    const std::size_t last = std::min<std::size_t>(first + random() % (random() % 2 == 0 ? 2 : 300), universe - 1);
    set.insert(first, last);
    for (std::size_t i = first; i <= last; ++i) plain.insert(i);
  }
  return set;
}

template <class Predicate>
Members members_where(std::size_t universe, Predicate holds) {
  Members members;
  for (std::size_t i = 0; i < universe; ++i) {
    if (holds(i)) members.push_back(i);
  }
  return members;
}

}  // namespace

TEST_CASE("a set of candidates agrees with the list of its members", "[solver]") {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const std::size_t size = Members{0, 1, 63, 64, 65, 128, 500, 640}[seed % 8];
    std::set<std::size_t> left;
    std::set<std::size_t> right;
    const CandidateSet a = random_set(random, size, left);
    const CandidateSet b = random_set(random, size, right);
    const Members members(left.begin(), left.end());
    const Members both = members_where(size, [&](std::size_t i) { return left.contains(i) && right.contains(i); });

    REQUIRE(a.members() == members);
    REQUIRE(members_where(size, [&](std::size_t i) { return a.contains(i); }) == members);
    REQUIRE(CandidateSet::where(size, [&](std::size_t i) { return left.contains(i); }).members() == members);
    REQUIRE(a.count() == members.size());
    REQUIRE(a.empty() == members.empty());
    REQUIRE(a.back() == (members.empty() ? size : members.back()));
    Members walked;
    for (std::size_t i = a.front(); i < size; i = a.next(i + 1)) walked.push_back(i);
    REQUIRE(walked == members);
    REQUIRE((~a).members() == members_where(size, [&](std::size_t i) { return !left.contains(i); }));
    REQUIRE((a & b).members() == both);
    REQUIRE((a | b).members() ==
            members_where(size, [&](std::size_t i) { return left.contains(i) || right.contains(i); }));
    REQUIRE(a.intersects(b) == !both.empty());
    REQUIRE(a.is_subset_of(b) == (both == members));
  }
}

TEST_CASE("bisection finds a range without asking about each candidate", "[solver]") {
  const auto side = [](std::size_t i) { return i < 1234 ? -1 : i < 56789 ? 0 : 1; };
  std::size_t questions = 0;
  const CandidateSet set = CandidateSet::where(
      100'000,
      [&](std::size_t i) {
        ++questions;
        return side(i) == 0;
      },
      [&](std::size_t first, std::size_t last) { return side(first) == side(last); });
  CHECK(set.front() == 1234);
  CHECK(set.back() == 56788);
  CHECK(set.count() == 56789 - 1234);
  CHECK(questions < 40);
}
