// Finds the lines of a log that match any of several hundred patterns, in one pass.
//
// A bit set holds the hash of eight bytes of each pattern. A window of eight bytes slides over the log, and
// only a line on which it meets such a hash is held against the patterns that have it.
#pragma once

#include <bitset>
#include <map>
#include <set>
#include <unordered_map>

#include "pattern.hpp"

namespace gpuenv::logs {

struct MatchedLine {
  std::string text;
  std::uint64_t number = 0;                 // 0 when unknown
  std::map<std::size_t, TextMap> captures;  // by pattern
};

class Scanner {
 public:
  explicit Scanner(std::vector<Pattern> patterns);

  /// Any bytes, cut anywhere. NULs are dropped, which also turns UTF-16 into text that matches.
  void feed(std::string_view bytes);
  /// What comes next does not follow what came before, so its lines have no numbers.
  void skip();
  /// In the log's order. Of lines that say the same, the first; and of each kind, a bounded number.
  std::vector<MatchedLine> finish();

 private:
  static constexpr unsigned hash_bits = 18;
  static std::size_t hash(std::uint64_t window);

  void scan(std::string_view text);
  void examine(std::string_view line, const std::set<std::size_t>& candidates);

  std::vector<Pattern> patterns_;
  std::bitset<1U << hash_bits> hashes_;
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> by_window_;
  std::vector<std::size_t> tries_;  // by pattern
  std::map<std::vector<std::size_t>, std::set<std::map<std::size_t, TextMap>>> seen_;
  std::vector<MatchedLine> lines_;
  std::string pending_;
  std::uint64_t number_ = 1;
};

}  // namespace gpuenv::logs
