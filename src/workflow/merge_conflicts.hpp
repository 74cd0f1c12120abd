// Takes apart a text in which git has marked the conflicts of a merge.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gpuenv/base/text.hpp"

namespace gpuenv::workflow {

bool has_conflict_markers(std::string_view text);

/// A run of lines, as each side of the merge has it. Outside a conflict the two are the same.
struct Hunk {
  Strings ours;
  Strings theirs;
};

/// Splits decoded text at its markers. The common ancestor's lines, which the style `diff3` adds, are left out.
std::vector<Hunk> split_at_conflicts(std::string_view text);
/// Returns the text that one side has.
std::string text_of(const std::vector<Hunk>& hunks, Strings Hunk::*side);

}  // namespace gpuenv::workflow
