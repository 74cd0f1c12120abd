// What the readers of pyproject.toml share.
#pragma once

#include <toml++/toml.h>

#include "listing.hpp"

namespace gpuenv::interop {

/// What is wrong with it is Failure::input, with its line.
toml::table parse_toml(const Origin& origin);

/// Adds the indexes of uv, Poetry and PDM to a listing that has the project's dependencies, and gives each dependency
/// the index, repository, URL or path that the file takes it from.
void read_origins(const toml::table& document, const fs::path& file, Listing& listing);

}  // namespace gpuenv::interop
