#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace gpuenv::conda {

/// Returns a function that matches a text against a glob, or against a regular expression of the form `^...$`. The
/// function is empty if the expression is malformed or too large. RE2 matches in linear time, and so accepts neither
/// back-references nor lookaround.
std::function<bool(const std::string&)> compile_pattern(std::string_view pattern);

}  // namespace gpuenv::conda
