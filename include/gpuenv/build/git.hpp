#pragma once

#include <string>

#include "gpuenv/os/process.hpp"

namespace gpuenv::build {

/// Runs git in `directory`, so that it never prompts and never converts line endings.
os::Outcome run_git(const Strings& arguments, const fs::path& directory, os::Environment environment);

/// Clones a repository and its submodules into `directory`, checks out `ref`, and returns the commit. An empty `ref` is
/// the default branch. Given a `day`, such as "2024-05-31", a branch is taken as it was at the end of that day, if it
/// is that old. A failure of git throws Failure::download.
std::string check_out(const std::string& url, const std::string& ref, const std::string& day, const fs::path& directory,
                      const os::Environment& environment);

}  // namespace gpuenv::build
