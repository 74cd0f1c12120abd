#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace gpuenv::conda {

/// A test for `^regex$` or for a glob. Empty when the regular expression is malformed.
std::function<bool(const std::string&)> compile_pattern(std::string_view pattern);

}  // namespace gpuenv::conda
