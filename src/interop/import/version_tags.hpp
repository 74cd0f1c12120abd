#pragma once

#include <string>
#include <string_view>

namespace gpuenv::interop {

/// Returns the version that follows `tag` in a build string, a local label, a package's name or an index's URL, or an
/// empty string. With the tag "cu", both "2.1+cu118" and "cu11.8" give "11.8", while "cu12" gives "12".
std::string version_after(std::string_view text, std::string_view tag);

/// Returns the version that follows "cuda" or else "cu", or an empty string.
std::string cuda_in(std::string_view text);

}  // namespace gpuenv::interop
