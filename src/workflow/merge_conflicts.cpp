#include "merge_conflicts.hpp"

namespace gpuenv::workflow {

bool has_conflict_markers(std::string_view text) {
  return text.starts_with("<<<<<<<") || contains(text, "\n<<<<<<<");
}

std::vector<Hunk> split_at_conflicts(std::string_view text) {
  enum class Part { both, ours, ancestor, theirs };
  Part part = Part::both;
  std::vector<Hunk> hunks(1);
  if (text.ends_with('\n')) text.remove_suffix(1);
  for (const std::string& line : split(text, '\n')) {
    if (line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>")) {
      part = line.front() == '<' ? Part::ours : Part::both;
      hunks.emplace_back();
    } else if (part != Part::both && (line.starts_with("|||||||") || line.starts_with("======="))) {
      part = line.front() == '|' ? Part::ancestor : Part::theirs;
    } else {
      if (part == Part::both || part == Part::ours) hunks.back().ours.push_back(line);
      if (part == Part::both || part == Part::theirs) hunks.back().theirs.push_back(line);
    }
  }
  return hunks;
}

std::string text_of(const std::vector<Hunk>& hunks, Strings Hunk::*side) {
  std::string text;
  for (const Hunk& hunk : hunks) {
    for (const std::string& line : hunk.*side) text += line + "\n";
  }
  return text;
}

}  // namespace gpuenv::workflow
