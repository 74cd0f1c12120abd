#include "watchers.hpp"

#include <algorithm>
#include <bit>

namespace gpuenv::solver {
namespace {

constexpr std::size_t block_size = 64;
/// Making a block's unions costs about as much as this many visits.
constexpr std::size_t visits_before_unions = 8;

void add_to_unions(std::vector<std::vector<Term>>& unions, const std::vector<Term>& terms) {
  const auto same = std::ranges::find_if(unions, [&](const std::vector<Term>& other) {
    return std::ranges::equal(terms, other, {}, &Term::package, &Term::package);
  });
  if (same == unions.end()) return unions.push_back(terms);
  for (std::size_t i = 0; i < terms.size(); ++i) (*same)[i] = (*same)[i].unite(terms[i]);
}

}  // namespace

void Watchers::add(std::size_t clause) {
  const std::vector<Term>& terms = clauses_[clause].terms;
  watched_.resize(clause + 1);
  watched_[clause].slots.reserve(terms.size());
  for (const Term& term : terms) {
    if (term.package >= lists_.size()) lists_.resize(term.package + 1);
    List& list = lists_[term.package];
    if (list.clauses.size() % block_size == 0) list.blocks.emplace_back();
    watched_[clause].slots.push_back({term.package, list.clauses.size()});
    list.clauses.push_back(clause);
  }
  toggle(clause);
}

void Watchers::toggle(std::size_t clause) {
  watched_[clause].is_awake = !watched_[clause].is_awake;
  for (const auto& [package, position] : watched_[clause].slots) {
    lists_[package].blocks[position / block_size].awake ^= std::uint64_t{1} << (position % block_size);
  }
}

void Watchers::put_to_sleep(std::size_t clause) {
  toggle(clause);
  sleepers_.push_back({clause, solution_.level()});
}

void Watchers::wake_above(std::size_t level) {
  for (; !sleepers_.empty() && sleepers_.back().level > level; sleepers_.pop_back()) toggle(sleepers_.back().clause);
}

void Watchers::restart(PackageId package) {
  lists_[package].unvisited = lists_[package].clauses.size();
}

/// Tells whether the block's unions show that each of its clauses has a term that cannot hold.
bool Watchers::is_contradicted(List& list, std::size_t full_block) {
  Block& block = list.blocks[full_block];
  if (++block.visits < visits_before_unions) return false;
  if (block.unions.empty()) {
    for (std::size_t i = 0; i < block_size; ++i) {
      add_to_unions(block.unions, clauses_[list.clauses[full_block * block_size + i]].terms);
    }
  }
  return std::ranges::all_of(block.unions,
                             [&](const std::vector<Term>& terms) { return solution_.contradicts_any(terms); });
}

std::optional<std::size_t> Watchers::next(PackageId package) {
  List& list = lists_[package];
  while (list.unvisited > 0) {
    const std::size_t last = list.unvisited - 1;
    const std::size_t visited_in_block = block_size - 1 - last % block_size;
    const std::uint64_t awake = list.blocks[last / block_size].awake << visited_in_block;
    if (awake != 0 && (visited_in_block > 0 || !is_contradicted(list, last / block_size))) {
      list.unvisited = last - static_cast<std::size_t>(std::countl_zero(awake));
      return list.clauses[list.unvisited];
    }
    list.unvisited = last - last % block_size;
  }
  return std::nullopt;
}

}  // namespace gpuenv::solver
