#include "gpuenv/solver/candidate_set.hpp"

#include <bit>
#include <functional>

namespace gpuenv::solver {
namespace {

constexpr std::uint64_t all_bits = ~std::uint64_t{0};

}  // namespace

CandidateSet::CandidateSet(std::size_t universe) : universe_(universe) {
  if (universe > 0) runs_.push_back({(universe + word_bits - 1) / word_bits, 0});
}

CandidateSet CandidateSet::only(std::size_t universe, std::size_t candidate) {
  CandidateSet set(universe);
  set.insert(candidate);
  return set;
}

void CandidateSet::append(std::size_t end, std::uint64_t word) {
  if (!runs_.empty() && runs_.back().word == word) {
    runs_.back().end = end;
  } else {
    runs_.push_back({end, word});
  }
}

/// Returns the position of the run that covers the word with this number.
std::size_t CandidateSet::run_with(std::size_t word) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(runs_, word, {}, &Run::end) - runs_.begin());
}

/// Sets `bits` in each word from `begin` up to `end`.
void CandidateSet::set_bits(std::size_t begin, std::size_t end, std::uint64_t bits) {
  const auto at = [&](std::size_t run) { return runs_.begin() + static_cast<std::ptrdiff_t>(run); };
  // This makes a run begin with a word, and returns the position of that run.
  const auto split_at = [&](std::size_t word) {
    const std::size_t run = run_with(word);
    if (word == (run > 0 ? runs_[run - 1].end : 0)) return run;
    runs_.insert(at(run), {word, runs_[run].word});
    return run + 1;
  };
  const std::size_t first = split_at(begin);
  const std::size_t after = split_at(end);
  for (std::size_t run = first; run < after; ++run) runs_[run].word |= bits;
  // A set that is filled in ascending order stays compact.
  if (first > 0 && runs_[first - 1].word == runs_[first].word) runs_.erase(at(first - 1));
}

void CandidateSet::insert(std::size_t first, std::size_t last) {
  const std::size_t first_word = first / word_bits;
  const std::size_t last_word = last / word_bits;
  const std::uint64_t from_first = all_bits << (first % word_bits);
  const std::uint64_t up_to_last = all_bits >> (word_bits - 1 - last % word_bits);
  if (first_word == last_word) return set_bits(first_word, first_word + 1, from_first & up_to_last);
  set_bits(first_word, first_word + 1, from_first);
  if (first_word + 1 < last_word) set_bits(first_word + 1, last_word, all_bits);
  set_bits(last_word, last_word + 1, up_to_last);
}

bool CandidateSet::contains(std::size_t candidate) const {
  return ((runs_[run_with(candidate / word_bits)].word >> (candidate % word_bits)) & 1U) != 0;
}

std::size_t CandidateSet::count() const {
  std::size_t total = 0;
  std::size_t begin = 0;
  for (const Run& run : runs_) {
    if (run.word != 0) total += (run.end - begin) * static_cast<std::size_t>(std::popcount(run.word));
    begin = run.end;
  }
  return total;
}

bool CandidateSet::empty() const {
  return std::ranges::all_of(runs_, [](const Run& run) { return run.word == 0; });
}

std::size_t CandidateSet::next(std::size_t from) const {
  std::size_t word = from / word_bits;
  std::uint64_t wanted = all_bits << (from % word_bits);
  for (std::size_t run = run_with(word); run < runs_.size(); wanted = all_bits) {
    if (const std::uint64_t bits = runs_[run].word & wanted; bits != 0) {
      return word * word_bits + static_cast<std::size_t>(std::countr_zero(bits));
    }
    word = runs_[run].word == 0 ? runs_[run].end : word + 1;
    if (word == runs_[run].end) ++run;
  }
  return universe_;
}

std::size_t CandidateSet::back() const {
  const auto last = std::find_if(runs_.rbegin(), runs_.rend(), [](const Run& run) { return run.word != 0; });
  if (last == runs_.rend()) return universe_;
  return last->end * word_bits - 1 - static_cast<std::size_t>(std::countl_zero(last->word));
}

std::vector<std::size_t> CandidateSet::members() const {
  std::vector<std::size_t> members;
  std::size_t begin = 0;
  for (const Run& run : runs_) {
    for (std::size_t word = begin; run.word != 0 && word < run.end; ++word) {
      for (std::uint64_t bits = run.word; bits != 0; bits &= bits - 1) {
        members.push_back(word * word_bits + static_cast<std::size_t>(std::countr_zero(bits)));
      }
    }
    begin = run.end;
  }
  return members;
}

/// Calls `visit(end, mine, theirs)` for each stretch of words in which neither set changes, until it returns false.
template <class Visit>
bool CandidateSet::all_pairs(const CandidateSet& other, Visit visit) const {
  auto theirs = other.runs_.begin();
  for (auto mine = runs_.begin(); mine != runs_.end();) {
    const std::size_t end = std::min(mine->end, theirs->end);
    if (!visit(end, mine->word, theirs->word)) return false;
    if (mine->end == end) ++mine;
    if (theirs->end == end) ++theirs;
  }
  return true;
}

template <class Operation>
CandidateSet CandidateSet::combined(const CandidateSet& other, Operation operation) const {
  CandidateSet result;
  result.universe_ = universe_;
  result.runs_.reserve(std::max(runs_.size(), other.runs_.size()));
  all_pairs(other, [&](std::size_t end, std::uint64_t mine, std::uint64_t theirs) {
    result.append(end, operation(mine, theirs));
    return true;
  });
  return result;
}

bool CandidateSet::is_subset_of(const CandidateSet& other) const {
  return all_pairs(other, [](std::size_t, std::uint64_t mine, std::uint64_t theirs) { return (mine & ~theirs) == 0; });
}

bool CandidateSet::intersects(const CandidateSet& other) const {
  return !all_pairs(other, [](std::size_t, std::uint64_t mine, std::uint64_t theirs) { return (mine & theirs) == 0; });
}

CandidateSet CandidateSet::operator~() const {
  CandidateSet all;
  if (universe_ >= word_bits) all.append(universe_ / word_bits, all_bits);
  if (const std::size_t rest = universe_ % word_bits; rest > 0) {
    all.append(universe_ / word_bits + 1, all_bits >> (word_bits - rest));
  }
  return combined(all, std::bit_xor<>());
}

CandidateSet CandidateSet::operator&(const CandidateSet& other) const {
  return combined(other, std::bit_and<>());
}

CandidateSet CandidateSet::operator|(const CandidateSet& other) const {
  return combined(other, std::bit_or<>());
}

}  // namespace gpuenv::solver
