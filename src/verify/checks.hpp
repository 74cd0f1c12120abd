#pragma once

#include "gpuenv/prefix/inventory.hpp"
#include "gpuenv/prefix/layout.hpp"
#include "gpuenv/verify/verify.hpp"

namespace gpuenv::verify {

Check check_files(const fs::path& root, const lock::Target& target, const prefix::Inventory& inventory);
Check check_libraries(const Subject& subject, const prefix::Inventory& inventory);
Check check_driver(const Subject& subject);
Check check_kernel(const Subject& subject);
/// For an environment without a framework, whose import would show the same.
Check check_python(const Subject& subject, const prefix::PythonLayout& python);
/// `framework`, and `framework-gpu` for its second half.
std::vector<Check> check_framework(const Subject& subject, const lock::Part& framework);

/// Why the checks that need a GPU cannot run; empty when they can.
std::string reason_for_no_gpu(const Subject& subject);

/// Libraries print what they like, so a child's JSON follows this line.
inline constexpr std::string_view answer_marker = "\n@gpuenv-answer\n";

struct Answer {
  Value value;          // null when the child gave none
  std::string problem;  // then: how it ended, and its last words
  bool timed_out = false;
};
Answer ask_child(const Subject& subject, Strings arguments);
Answer ask_probe(const Subject& subject, const Strings& arguments);

Value probe_libraries(const Strings& names);
Value probe_kernel();

}  // namespace gpuenv::verify
