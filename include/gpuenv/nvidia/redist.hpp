// NVIDIA's redistributable manifests, and the layout of its archives.
#pragma once

#include "gpuenv/base/numeric_version.hpp"
#include "gpuenv/base/platform.hpp"
#include "gpuenv/base/sha256.hpp"
#include "gpuenv/base/value.hpp"

namespace gpuenv::nvidia {

struct RedistFile {
  std::string version;
  std::string path;  // relative to the manifest's directory
  Sha256 sha256;
  std::uint64_t size = 0;
};

/// A component's file in a manifest; nothing when it has none for this platform and CUDA.
/// A malformed entry is Failure::input.
std::optional<RedistFile> find_file(const Value& manifest, const std::string& component, Platform platform,
                                    const NumericVersion& cuda);

/// Whether to unpack a member of CUDA's runfile: neither the driver, nor the profilers, samples and manuals.
bool is_of_the_toolkit(std::string_view runfile_member);
/// Where a member of an archive or a runfile belongs in a toolkit, as "lib64/libcudnn.so.8". Empty for one that
/// has no place there.
std::string toolkit_path(std::string_view member);
/// The same for a path that is relative to the top of a toolkit, or of a prefix that holds one.
std::string classic_path(std::string_view path);
bool is_licence(std::string_view member);

/// The version that a header of cuDNN or NCCL defines; nothing for another text.
std::optional<NumericVersion> version_in_header(std::string_view text, const std::string& component);

}  // namespace gpuenv::nvidia
