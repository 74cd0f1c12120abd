// CUDA_HOME: a folder of links in the classic toolkit layout, to the files of the stack's components.
//
// Its lib64 is what goes on LD_LIBRARY_PATH. The prefix's own lib cannot: the system's ssh and git would
// load its OpenSSL and die.
#include <algorithm>

#include "gpuenv/gpu/elf.hpp"
#include "gpuenv/os/system.hpp"
#include "installers.hpp"

namespace gpuenv::prefix {
namespace {

/// Where a component's file belongs in a toolkit; empty for one that has no place there.
std::string toolkit_path(const std::string& path) {
  const std::string name = fs::path(path).filename().string();
  const auto [top, rest] = cut(path, "/");
  if (name.starts_with("libdevice") && name.ends_with(".bc")) return "nvvm/libdevice/" + name;
  if (top == "lib" && rest == name && (contains(name, ".so") || name.ends_with(".a"))) return "lib64/" + name;
  return (top == "include" || top == "bin" || top == "nvvm") && !name.starts_with('.') ? path : "";
}

/// Through a link, $ORIGIN is the link's folder, so these libraries no longer find the prefix's C++
/// runtime beside them. Offering it to every program is safe only when it has all that the host's has.
bool should_expose(const fs::path& own, const std::string& name) {
  if (!fs::exists(own)) return false;
  const auto hosts = os::system_library(name);
  if (!hosts || name == "libz.so.1") return !hosts;
  const auto ours = gpu::defined_symbol_versions(own);
  const auto theirs = gpu::defined_symbol_versions(*hosts);
  return ours.size() > theirs.size() && std::includes(ours.begin(), ours.end(), theirs.begin(), theirs.end());
}

}  // namespace

void make_cuda_home(Placer& placer, const lock::Target& target) {
  Strings owners;
  Value versions = Value::map();
  for (const lock::Part& part : target.stack) {
    if (part.is_framework()) continue;
    for (const std::string& name : part.packages) {
      owners.push_back(lock::find_package(target.packages, true, name)->file);
    }
    versions.set(part.name,
                 Value::map().set("name", part.name == "cuda" ? "CUDA SDK" : part.name).set("version", part.version));
  }
  if (owners.empty()) return;

  TextMap links;  // in the toolkit, to the prefix's file
  for (const auto& [path, file] : placer.inventory()) {
    if (contains(owners, file.owner) && !toolkit_path(path).empty()) links.emplace(toolkit_path(path), path);
  }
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
