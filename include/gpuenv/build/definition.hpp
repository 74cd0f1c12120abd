// The files that say what a local project is called and what it requires. A lockfile is stale once they say something
// else.
#pragma once

#include <optional>
#include <vector>

#include "gpuenv/base/sha256.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::build {

/// Lists those files. The ones with fixed names are listed even if they are missing.
std::vector<fs::path> files_of_definition(const fs::path& directory);

/// Returns their digest, which leaves out the settings of linters and other tools that have no part in a build. A
/// directory that holds no project has none.
std::optional<Sha256> digest_of_definition(const fs::path& directory);
/// Returns the digest that earlier releases wrote into lockfiles, which covers all the text of those files.
Sha256 former_digest_of_definition(const fs::path& directory);

}  // namespace gpuenv::build
