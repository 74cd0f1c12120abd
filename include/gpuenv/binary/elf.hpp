// Reads the parts of ELF files that gpuenv needs. The files come from packages, so no offset or size in them is
// trusted. Unless a function says otherwise, a file that is not 64-bit ELF gives an empty result.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "gpuenv/base/text.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::binary {

enum class Processor { x86_64, aarch64, ppc64, other };
/// Returns the processor that an ELF file of any word size is for, and nothing for a file that is not ELF.
std::optional<Processor> read_processor(const os::File& file);

/// Returns the symbol versions that a shared library defines, such as GLIBCXX_3.4.30.
std::set<std::string> defined_symbol_versions(const fs::path& library);

/// Tells whether `library` defines all the symbol versions of `other` and at least one more, as a newer libstdc++ does.
bool supersedes(const fs::path& library, const fs::path& other);

/// A range of bytes in a file.
struct Extent {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};
/// Finds a section by its name. A section that claims to reach past the end of the file is cut short there.
std::optional<Extent> find_section(const os::File& file, std::string_view name);

/// What a binary's dynamic section tells the loader. loader.hpp explains the two search paths.
struct Linkage {
  Strings needed;
  Strings run_path;  // This is DT_RUNPATH.
  Strings rpath;     // This is DT_RPATH.
  std::string soname;
};
Linkage read_linkage(const fs::path& library);

/// Bytes that are to overwrite those at `offset`.
struct Patch {
  std::uint64_t offset = 0;
  std::string bytes;
};
/// Returns the patch that makes a library stop asking for an executable stack, or nothing if it does not ask for one.
std::optional<Patch> executable_stack_patch(const fs::path& library);

}  // namespace gpuenv::binary
