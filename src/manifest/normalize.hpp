// A manifest accepts the other ways of writing a key or a version that can mean only one thing.
#pragma once

#include "gpuenv/base/value.hpp"

namespace gpuenv::manifest {

/// Returns the map with its keys in lower case and with dashes, so that "Exclude_Newer" becomes "exclude-newer". It
/// throws for a key that is not among `keys`, or that is then there twice.
Value with_normalized_keys(const Value& map, const Strings& keys);

/// Returns the value of a key, whether the map has that key in upper or lower case.
const Value& member_in_any_case(const Value& map, const std::string& key);

/// Turns a tag into a version: "cu118" or "cuda11.8" under `cuda` into "11.8", and "py310" or "cp310" under `python`
/// into "3.10". Any other text is returned as it is.
std::string normalized_version(const std::string& key, std::string_view text);

}  // namespace gpuenv::manifest
