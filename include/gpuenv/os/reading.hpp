// Reads whole files. The functions differ in what they do when a file is missing or unreadable.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "gpuenv/base/sha256.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::os {

/// Throws Failure::other when the file is missing or unreadable.
std::string read_file(const fs::path& path);
/// Returns nullopt when the file is missing or unreadable.
std::optional<std::string> try_read_file(const fs::path& path);
/// Returns nullopt when the file is missing, and throws Failure::other when it is unreadable.
std::optional<std::string> read_if_present(const fs::path& path);
/// Reads a file that a person has named. Any failure is Failure::input, and so is a size over `limit`.
std::string read_input_file(const fs::path& path, std::uint64_t limit);
Sha256 hash_file(const fs::path& path);

}  // namespace gpuenv::os
