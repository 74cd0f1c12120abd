// Reads NVIDIA's redistributable manifests, and maps the members of its archives to paths in CUDA_HOME.
#pragma once

#include "gpuenv/base/numeric_version.hpp"
#include "gpuenv/base/platform.hpp"
#include "gpuenv/base/sha256.hpp"
#include "gpuenv/base/value.hpp"

namespace gpuenv::nvidia {

struct RedistFile {
  std::string version;
  std::string path;  // This is relative to the manifest's directory.
  Sha256 sha256;
  std::uint64_t size = 0;
};

/// Looks a component up in a manifest. Returns nothing if it has no file for this platform and CUDA version, and
/// throws Failure::input for a malformed entry.
std::optional<RedistFile> find_file(const Value& manifest, const std::string& component, Platform platform,
                                    const NumericVersion& cuda);

/// Tells whether to unpack a member of CUDA's runfile. The driver, the profilers, the samples and the manuals are left
/// out.
bool is_of_the_toolkit(std::string_view runfile_member);
/// Returns where a member of an archive or a runfile belongs in CUDA_HOME, such as "lib64/libcudnn.so.8". The result
/// is empty for a member that does not belong there.
std::string toolkit_path(std::string_view member);
bool is_licence(std::string_view member);

/// Reads the version from macros such as CUDNN_MAJOR in a component's header. Returns nothing if they are missing.
std::optional<NumericVersion> version_in_header(std::string_view text, const std::string& component);

}  // namespace gpuenv::nvidia
