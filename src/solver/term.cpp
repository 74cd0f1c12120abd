#include "gpuenv/solver/term.hpp"

#include <bit>

namespace gpuenv::solver {

CandidateSet CandidateSet::only(std::size_t universe, std::size_t candidate) {
  CandidateSet set(universe);
  set.insert(candidate);
  return set;
}

std::size_t CandidateSet::count() const {
  std::size_t total = 0;
  for (const std::uint64_t word : words_) total += static_cast<std::size_t>(std::popcount(word));
  return total;
}

std::vector<std::size_t> CandidateSet::members() const {
  std::vector<std::size_t> members;
  for (std::size_t i = 0; i < words_.size(); ++i) {
    for (std::uint64_t word = words_[i]; word != 0; word &= word - 1) {
      members.push_back(i * 64 + static_cast<std::size_t>(std::countr_zero(word)));
    }
  }
  return members;
}

bool CandidateSet::is_subset_of(const CandidateSet& other) const {
  for (std::size_t i = 0; i < words_.size(); ++i) {
    if ((words_[i] & ~other.words_[i]) != 0) return false;
  }
  return true;
}

bool CandidateSet::intersects(const CandidateSet& other) const {
  for (std::size_t i = 0; i < words_.size(); ++i) {
    if ((words_[i] & other.words_[i]) != 0) return true;
  }
  return false;
}

CandidateSet CandidateSet::operator~() const {
  CandidateSet result = *this;
  for (std::uint64_t& word : result.words_) word = ~word;
  if (universe_ % 64 != 0) result.words_.back() &= (std::uint64_t{1} << (universe_ % 64)) - 1;
  return result;
}

CandidateSet CandidateSet::operator&(const CandidateSet& other) const {
  CandidateSet result = *this;
  for (std::size_t i = 0; i < words_.size(); ++i) result.words_[i] &= other.words_[i];
  return result;
}

CandidateSet CandidateSet::operator|(const CandidateSet& other) const {
  CandidateSet result = *this;
  for (std::size_t i = 0; i < words_.size(); ++i) result.words_[i] |= other.words_[i];
  return result;
}

}  // namespace gpuenv::solver
