// What a file of another tool lists, before any of it is interpreted.
#pragma once

#include "gpuenv/base/value.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::interop {

inline constexpr std::uint64_t max_file_size = 1'000'000;

/// Each value knows its line.
struct Listing {
  std::string name;
  std::vector<Value> conda;
  std::vector<Value> pip;  // requirements, paths and addresses
  Strings channels;
  std::string index;  // in place of PyPI
  Strings further_indexes;
  TextMap env;
  Strings dropped;
};

std::shared_ptr<const Origin> read_text(const fs::path& file);
Listing read_listing(const fs::path& file);
void read_pyproject(const fs::path& file, Listing& listing);

}  // namespace gpuenv::interop
