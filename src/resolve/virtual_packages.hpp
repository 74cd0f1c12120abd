// conda's `__glibc`, `__cuda` and their kind (CEP 30) are facts about the target, not choices.
#pragma once

#include "problem.hpp"

namespace gpuenv::resolve {

inline bool is_virtual(const std::string& name) {
  return name.starts_with("__");
}

struct Mismatch {
  std::string reason;  // "the target has glibc 2.17"
  std::string cause;
};

/// Why the target does not meet `spec`. A mere constraint is met by a target without that package.
std::optional<Mismatch> check_virtual(const Problem& problem, const conda::MatchSpec& spec, bool required);
/// The least that a host must have to meet `spec`.
gpu::Needs needs_of_virtual(const Problem& problem, const conda::MatchSpec& spec);

}  // namespace gpuenv::resolve
