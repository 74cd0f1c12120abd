// The names of environments, targets and sources. They end up in paths, shell prompts and the names of variables, so
// they are restricted to what is safe in all three.
#pragma once

#include <string>
#include <string_view>

#include "gpuenv/base/value.hpp"

namespace gpuenv::manifest {

bool is_valid_name(std::string_view name);
inline constexpr const char* name_rule =
    "use up to 64 letters, digits, '.', '_' and '-', starting with a letter or digit";
/// Returns the value's text, and throws Failure::input if that is not a valid name.
const std::string& read_name(const Value& value);
/// Does the same for the key under which the value stands.
const std::string& key_as_name(const Value& member);

/// Every manifest has this environment, and commands use it unless they are given another.
inline constexpr const char* default_environment = "default";

/// Returns the environment variable that holds a source's URL, such as GPUENV_SOURCE_CONDA_FORGE. With "USERNAME" or
/// "PASSWORD" as `what`, it returns the variable for that credential.
std::string source_variable(const std::string& source, const char* what = "SOURCE");

}  // namespace gpuenv::manifest
