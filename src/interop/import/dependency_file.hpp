// What a requirements file, an environment.yml or a pyproject.toml declares, before any of it is interpreted.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gpuenv/base/value.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::interop {

inline constexpr std::uint64_t max_file_size = 1'000'000;

struct DeclaredIndex {
  enum class Role {
    pypi,     // It is another URL for PyPI, as pip's --index-url is.
    last,     // It is a separate index that is asked instead of PyPI.
    first,    // It is asked before PyPI, for every package.
    by_name,  // It is asked only for the packages that name it.
  };

  Role role = Role::first;
  std::string url;
  fs::path file;         // This file declares it, and a relative path starts from there.
  std::string name;      // An index need not have a name.
  bool is_flat = false;  // It is a page of links or a directory of files, as pip's --find-links takes.
};

/// The requirements are kept as values, so that an error can point at their lines.
struct DependencyFile {
  std::string name;
  std::vector<Value> conda;
  std::vector<Value> pip;  // These are requirements, paths and URLs.
  Strings channels;
  std::vector<DeclaredIndex> indexes;  // They are in the order in which they are asked.
  TextMap index_names;                 // This has the name of the index for each package that the file ties to one.
  Strings direct_projects;             // The file ties these packages to a git repository, a URL or a path.
  TextMap env;
  Strings dropped;
};

/// Returns the environment markers that describe the system. An import always assumes Linux on x86-64.
inline TextMap linux_markers() {
  return {
      {"sys_platform", "linux"}, {"platform_system", "Linux"}, {"os_name", "posix"}, {"platform_machine", "x86_64"}};
}

/// Reads a text file as UTF-8, in a form that errors can point into. A binary file throws Failure::input.
std::shared_ptr<const Origin> read_text(const fs::path& file);

}  // namespace gpuenv::interop
