// What a full toolkit is made of, and where NVIDIA keeps its archives. docs/recipes.md describes the tables.
#pragma once

#include "gpuenv/base/value.hpp"
#include "gpuenv/nvidia/host.hpp"
#include "gpuenv/python/version.hpp"

namespace gpuenv::recipe {

/// The nvcc of some CUDA versions. Packages' names may hold {platform}.
struct Compiler {
  python::Range cuda;
  std::uint64_t gcc = 0;                    // the newest major version that it accepts
  std::vector<nvidia::Capability> targets;  // that it compiles for
  Strings host;                             // MatchSpecs of what goes with g++
  Strings conda;                            // nvcc without the runtime; the first has CUDA's version
  Strings development;                      // the headers of conda's runtime
  Strings wheels;                           // short names, where NVIDIA's wheels have a whole nvcc
};

/// One version of a component at the source `nvidia`: a file, or a manifest that lists files.
struct Archive {
  std::string component;
  NumericVersion version;
  std::optional<NumericVersion> built_for;  // the CUDA of a file that is not CUDA itself
  std::string file;                         // for linux-64; both are paths under the source
  std::string manifest;
  Strings runtime;   // the entries to take from a manifest; it must have the first
  Strings compiler;  // likewise
};

/// Whether cuDNN or NCCL that was built for one CUDA goes with another. From 11.2 on, a major version is enough.
bool goes_with(const NumericVersion& built_for, const NumericVersion& cuda);

/// What NVIDIA's name for an archive of cuDNN or NCCL tells.
struct ArchiveName {
  std::optional<NumericVersion> version;
  std::optional<NumericVersion> built_for;

  static ArchiveName parse(std::string_view file);
};

std::vector<Compiler> read_compilers(const Value& rows);
std::vector<Archive> read_archives(const Value& by_component);

}  // namespace gpuenv::recipe
