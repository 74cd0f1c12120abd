#include "gpuenv/nvidia/redist.hpp"

#include <algorithm>
#include <array>

#include "gpuenv/nvidia/cuda_home.hpp"
#include "gpuenv/os/files.hpp"

namespace gpuenv::nvidia {
namespace {

const char* key_of(Platform platform) {
  // What NVIDIA's manifests call linux-aarch64 is for Jetson boards. ARM servers are linux-sbsa.
  return platform == Platform::linux_64 ? "linux-x86_64" : is_linux(platform) ? "linux-sbsa" : "windows-x86_64";
}

/// Returns the part of a runfile that a member belongs to, and the member's path within that part.
std::pair<std::string_view, std::string_view> runfile_part(std::string_view member) {
  return member.starts_with("builds/") ? cut(cut(member, "/").second, "/") : std::pair(std::string_view(), member);
}

}  // namespace

std::optional<RedistFile> find_file(const Value& manifest, const std::string& component, Platform platform,
                                    const NumericVersion& cuda) {
  const Value& builds = manifest[component][key_of(platform)];
  const Value& file = builds["relative_path"].present() ? builds : builds["cuda" + std::to_string(cuda.part(0))];
  if (!file.present()) return std::nullopt;
  const Value& path = file.required("relative_path");
  if (!is_word(path.text(), "._-+/") || !os::is_contained_path(path.text())) throw path.is_not("a relative path");
  return RedistFile{manifest[component].required("version").parsed<NumericVersion>("a version").str(), path.text(),
                    file.required("sha256").parsed<Sha256>("a SHA-256 digest"), file.required("size").number()};
}

bool is_of_the_toolkit(std::string_view runfile_member) {
  const auto [part, rest] = runfile_part(runfile_member);
  // CUDA 10 has a single part, in which the unwanted things are directories.
  const std::string name = lower(part == "cuda-toolkit" ? cut(rest, "/").first : part);
  constexpr std::array unwanted{"nvidia", "nsight", "nvvp", "sample", "demo", "doc", "driver", "integration"};
  return !runfile_member.ends_with(".run") &&
         std::none_of(unwanted.begin(), unwanted.end(), [&](const char* word) { return contains(name, word); });
}

std::string toolkit_path(std::string_view member) {
  const CudaHomeLayout& layout = CudaHomeLayout::native();
  if (member.starts_with("builds/")) return layout.destination_of(runfile_part(member).second);
  // People repack these archives without their top directory, so both forms are accepted.
  const std::string bare = layout.destination_of(member);
  return bare.empty() ? layout.destination_of(cut(member, "/").second) : bare;
}

bool is_licence(std::string_view member) {
  const std::string name = upper(fs::path(member).filename().native());
  return std::count(member.begin(), member.end(), '/') <= 2 &&
         (name.starts_with("LICENSE") || name.starts_with("EULA") || name.starts_with("NVIDIA_SLA"));
}

std::optional<NumericVersion> version_in_header(std::string_view text, const std::string& component) {
  TextMap defined;
  for (const std::string& line : split(text, '\n')) {
    const Strings parts = words(line);
    if (parts.size() >= 3 && parts[0] == "#define") defined.emplace(parts[1], parts[2]);
  }
  const std::string prefix = upper(component) + "_";
  const std::string patch = defined[prefix + "PATCHLEVEL"] + defined[prefix + "PATCH"];
  return NumericVersion::parse(join({defined[prefix + "MAJOR"], defined[prefix + "MINOR"], patch}, "."));
}

}  // namespace gpuenv::nvidia
