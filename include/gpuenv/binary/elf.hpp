#pragma once

#include <optional>
#include <set>
#include <string>

#include "gpuenv/base/text.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::binary {

/// The symbol versions that a 64-bit shared library defines, such as GLIBCXX_3.4.30. None for a file
/// that is anything else.
std::set<std::string> defined_symbol_versions(const fs::path& library);

/// Whether `library` defines all the symbol versions of `other`, and more: a newer libstdc++, say.
bool supersedes(const fs::path& library, const fs::path& other);

struct Extent {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;  // as far as the file goes
};
std::optional<Extent> find_section(const os::File& file, std::string_view name);

struct Linkage {
  Strings needed;
  Strings run_path;  // DT_RUNPATH, which is searched after LD_LIBRARY_PATH
  Strings rpath;     // DT_RPATH, which is searched before it, and only without a DT_RUNPATH
  std::string soname;
};
/// Empty for a file that is no 64-bit shared library.
Linkage read_linkage(const fs::path& library);

struct Patch {
  std::uint64_t offset = 0;
  std::string bytes;
};
/// What makes a library stop asking for an executable stack. Nothing for a file that does not ask.
std::optional<Patch> executable_stack_patch(const fs::path& library);

}  // namespace gpuenv::binary
