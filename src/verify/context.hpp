// What every check needs, whoever made the environment: a way to ask a child process, and to read its failure.
#pragma once

#include "gpuenv/recipe/index.hpp"
#include "gpuenv/verify/verify.hpp"

namespace gpuenv::verify {

struct Context {
  const recipe::RecipeIndex& recipes;
  fs::path root;
  fs::path python;  // empty when there is none
  os::Environment environment;
  Strings probe;
  std::chrono::seconds time_limit;
  nvidia::DetectedHost host;
  nvidia::TargetHost judged;
  Strings skip;
  std::string no_gpu;         // why the checks that need a GPU cannot run; empty when they can
  bool compiles_ptx = false;  // some library reaches this host's GPUs only through PTX

  [[nodiscard]] Context under(os::Environment other) const;
  [[nodiscard]] bool holds(const fs::path& file) const;
  /// Relative to the root, for a file inside it.
  [[nodiscard]] std::string shown(const fs::path& file) const;
};

/// Empty when the host has a GPU that works.
std::string reason_for_no_gpu(const nvidia::DetectedHost& host);
inline constexpr const char* skipped_as_asked = "--skip was given";

/// Libraries print what they like, so a child's JSON stands between two of these.
inline constexpr std::string_view answer_marker = "\n@gpuenv-answer\n";

struct Answer {
  Value value;          // null when the child gave none
  std::string problem;  // then: how it ended, where, and its last words
  bool timed_out = false;
  std::string log;  // all else that it printed
};
/// These two do not use the book, so several may run at once.
Answer ask_probe(const Context& context, const Strings& question);
/// A question for child.py.
Answer ask_python(const Context& context, const Strings& question);

/// `fallback`, with the cause and fix of the likeliest known message in `log`, if it has one.
Finding explained(const Context& context, std::string_view log, Finding fallback);
/// Passed, with `summary`, unless there are findings.
Check conclude(std::string name, std::vector<Finding> findings, const std::string& summary);

}  // namespace gpuenv::verify
