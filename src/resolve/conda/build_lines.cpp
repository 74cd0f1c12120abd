#include "conda/build_lines.hpp"

namespace gpuenv::resolve {

solver::CandidateSet BuildLines::builds_with(const std::string& line) {
  // Most packages have a few lines and keep their first build, so a table of all lines would not pay for them.
  constexpr std::size_t searches_before_table = 16;
  if (++searches_ <= searches_before_table) {
    return solver::CandidateSet::where(builds_, [&](std::size_t i) { return contains(of(i), line); });
  }
  if (by_line_.empty()) {
    for (std::size_t i = 0; i < builds_; ++i) {
      for (const std::string& each : of(i)) by_line_.try_emplace(each, builds_).first->second.insert(i);
    }
  }
  return by_line_.at(line);
}

}  // namespace gpuenv::resolve
