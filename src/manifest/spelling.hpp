// Other spellings that can mean only one thing.
#pragma once

#include "gpuenv/base/value.hpp"

namespace gpuenv::manifest {

/// The map with its keys as the manifest spells them: "CUDA" as "cuda", "exclude_newer" as "exclude-newer". Keys
/// that are none of `keys` are refused.
Value with_known_keys(const Value& map, const Strings& keys);

/// "11.8" for cuda's "cu118" or "cuda11.8", "3.10" for python's "py310" or "cp310". Any other text stays.
std::string untagged_version(const std::string& key, std::string_view text);

}  // namespace gpuenv::manifest
