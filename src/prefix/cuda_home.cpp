// CUDA_HOME: a folder of links in the classic toolkit layout, to the files of the stack's components.
//
// Its lib64 is what goes on LD_LIBRARY_PATH. The prefix's own lib cannot: the system's ssh and git would
// load its OpenSSL and die.
#include "gpuenv/gpu/elf.hpp"
#include "gpuenv/os/system.hpp"
#include "installers.hpp"

namespace gpuenv::prefix {
namespace {

constexpr std::string_view nvidia_folder = "/site-packages/nvidia/";

/// Where a component's file belongs in a toolkit; empty for one that has no place there.
std::string toolkit_path(std::string_view path) {
  // Wheels have nvidia/cublas/lib or nvidia/cu13/lib, and conda's split CUDA has targets/x86_64-linux/lib.
  if (contains(path, nvidia_folder)) path = cut(cut(path, nvidia_folder).second, "/").second;
  if (path.starts_with("targets/")) path = cut(cut(path, "/").second, "/").second;
  const std::string name = fs::path(path).filename().string();
  const auto [top, rest] = cut(path, "/");
  if (name.starts_with("libdevice") && name.ends_with(".bc")) return "nvvm/libdevice/" + name;
  if (top == "lib" && rest == name && (contains(name, ".so") || name.ends_with(".a"))) return "lib64/" + name;
  const bool is_python = name.ends_with(".py") || name.ends_with(".pyc");
  return (top == "include" || top == "bin" || top == "nvvm") && !name.starts_with('.') && !is_python ? std::string(path)
                                                                                                     : "";
}

/// Through a link, $ORIGIN is the link's folder, so these libraries no longer find the prefix's C++
/// runtime beside them. Offering it to every program is safe only when it has all that the host's has.
bool should_expose(const fs::path& own, const std::string& name) {
  if (!fs::exists(own)) return false;
  const auto hosts = os::system_library(name);
  if (!hosts || name == "libz.so.1") return !hosts;
  return gpu::supersedes(own, *hosts);
}

}  // namespace

void make_cuda_home(Placer& placer, const lock::Target& target) {
  Strings owners;
  Value versions = Value::map();
  for (const lock::Part& part : target.stack) {
    if (part.is_framework()) continue;
    for (const lock::Package* package : target.packages_of(part)) owners.push_back(package->file);
    versions.set(part.name,
                 Value::map().set("name", part.name == "cuda" ? "CUDA SDK" : part.name).set("version", part.version));
  }
  // A release that has no recipe brings what it declares, and may not find it unaided.
  const bool all_wheels = !target.stack.empty() && target.part("cuda") == nullptr && !target.host.cpu_only;

  TextMap links;  // in the toolkit, to the prefix's file
  for (const auto& [path, file] : placer.inventory()) {
    const bool counts = contains(owners, file.owner) || (all_wheels && contains(path, nvidia_folder));
    if (counts && !toolkit_path(path).empty()) links.emplace(toolkit_path(path), path);
  }
  if (owners.empty() && links.empty()) return;
  for (const auto& [place, path] : TextMap(links)) {
    // Linkers, and some frameworks, ask for the name without a version.
    if (place.starts_with("lib64/") && contains(place, ".so.")) {
      links.emplace(std::string(cut(place, ".so.").first) + ".so", path);
    }
  }
  for (const std::string name : {"libstdc++.so.6", "libgcc_s.so.1", "libz.so.1"}) {
    if (should_expose(placer.root() / "lib" / name, name)) links.emplace("lib64/" + name, "lib/" + name);
  }

  const fs::path home = cuda_home("");
  for (const char* folder : {"bin", "include", "lib64"}) placer.make_folder((home / folder).string());
  for (const auto& [place, path] : links) {
    placer.link((home / place).string(), fs::path(path).lexically_relative((home / place).parent_path()));
  }
  placer.write((home / "version.json").string(), to_json(versions));
}

}  // namespace gpuenv::prefix
