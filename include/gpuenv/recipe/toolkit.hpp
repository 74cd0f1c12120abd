// The tables `compilers` and `archives` say what a full CUDA toolkit is made of, and where NVIDIA keeps its archives.
// docs/recipes.md describes them.
#pragma once

#include "gpuenv/base/value.hpp"
#include "gpuenv/nvidia/host.hpp"
#include "gpuenv/python/specifier.hpp"

namespace gpuenv::recipe {

/// The nvcc of some CUDA versions. A package name in it may hold {platform}, which stands for conda's subdir.
struct Compiler {
  python::Range cuda;
  std::uint64_t gcc = 0;                    // It accepts no newer major version of GCC.
  std::vector<nvidia::Capability> targets;  // It compiles for these GPUs.
  Strings host;                             // These MatchSpecs are installed along with g++.
  Strings conda;        // These packages hold nvcc without the runtime. The first has CUDA's version.
  Strings development;  // These packages hold the headers for conda's runtime.
  Strings wheels;       // These are short names, and are given only where NVIDIA's wheels have a whole nvcc.
};

/// One version of a component on the source `nvidia`. It is either a single file, or one of NVIDIA's redistrib
/// manifests, which lists a file for each part and platform.
struct Archive {
  std::string component;
  NumericVersion version;
  std::optional<NumericVersion> built_for;  // A file of any component but CUDA is built for this CUDA.
  std::string file;                         // This is for linux-64. Like `manifest`, it is a path under the source.
  std::string manifest;
  Strings runtime;   // These entries of the manifest make up the runtime. Only the first has to exist.
  Strings compiler;  // These entries make up the compiler, and again only the first has to exist.
};

/// Tells whether a component that was built for one CUDA runs with another. From 11.2 on, only the major versions have
/// to agree.
bool goes_with(const NumericVersion& built_for, const NumericVersion& cuda);

/// The versions in the file name of a cuDNN or NCCL archive, as far as NVIDIA put them there.
struct ArchiveName {
  std::optional<NumericVersion> version;
  std::optional<NumericVersion> built_for;

  static ArchiveName parse(std::string_view file);
};

std::vector<Compiler> read_compilers(const Value& rows);
std::vector<Archive> read_archives(const Value& by_component, const Strings& components);

}  // namespace gpuenv::recipe
