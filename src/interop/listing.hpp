// What a file of another tool lists, before any of it is interpreted.
#pragma once

#include "gpuenv/base/value.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::interop {

inline constexpr std::uint64_t max_file_size = 1'000'000;

struct ListedIndex {
  enum class Role {
    pypi,     // another URL for PyPI, as pip's --index-url
    last,     // an index of its own that is asked in place of PyPI
    first,    // it is asked before PyPI, for every package
    by_name,  // it is asked only for the packages that name it
  };

  Role role = Role::first;
  std::string url;
  fs::path file;         // that names it
  std::string name;      // may be empty
  bool is_flat = false;  // a page or a directory of links
};

/// Each value knows its line.
struct Listing {
  std::string name;
  std::vector<Value> conda;
  std::vector<Value> pip;  // requirements, paths and addresses
  Strings channels;
  std::vector<ListedIndex> indexes;  // in the order in which they are asked
  TextMap index_names;               // by project, where the file ties one to an index
  Strings direct_projects;           // that the file ties to a repository, a URL or a path
  TextMap env;
  Strings dropped;
};

/// The values of the markers that describe the system. Imports are for Linux on x86-64.
inline TextMap linux_markers() {
  return {
      {"sys_platform", "linux"}, {"platform_system", "Linux"}, {"os_name", "posix"}, {"platform_machine", "x86_64"}};
}

std::shared_ptr<const Origin> read_text(const fs::path& file);
Listing read_listing(const fs::path& file);
void read_pyproject(const fs::path& file, Listing& listing);

}  // namespace gpuenv::interop
