// CUDA_HOME: a directory in the classic toolkit layout. It has links to the files of conda's packages and of wheels,
// and the files of NVIDIA's archives themselves.
//
// Its lib64 is what goes on LD_LIBRARY_PATH. The prefix's own lib cannot: the system's ssh and git would
// load its OpenSSL and die.
#include <algorithm>

#include "gpuenv/binary/elf.hpp"
#include "gpuenv/nvidia/redist.hpp"
#include "gpuenv/os/system.hpp"
#include "installers.hpp"

namespace gpuenv::prefix {
namespace {

constexpr std::string_view nvidia_directory = "/site-packages/nvidia/";

/// Where a file of the prefix belongs in a toolkit; empty for one that has no place there.
std::string place_of(std::string_view path) {
  // Wheels have nvidia/cublas/lib or nvidia/cu13/lib.
  return nvidia::classic_path(contains(path, nvidia_directory) ? cut(cut(path, nvidia_directory).second, "/").second
                                                               : path);
}

/// "lib64/libcublas.so" for any of that library's names; empty for what is no shared library.
std::string linker_name(const std::string& place) {
  const bool is_shared = place.ends_with(".so") || contains(place, ".so.");
  return place.starts_with("lib64/") && is_shared ? std::string(cut(place, ".so").first) + ".so" : "";
}

/// Through a link, $ORIGIN is the link's directory, so these libraries no longer find the prefix's C++
/// runtime beside them. Offering it to every program is safe only when it has all that the host's has.
bool should_expose(const fs::path& own, const std::string& name) {
  if (!fs::exists(own)) return false;
  const auto hosts = os::system_library(name);
  if (!hosts || name == "libz.so.1") return !hosts;
  return binary::supersedes(own, *hosts);
}

class CudaHome {
 public:
  CudaHome(Linker& linker, const lock::Target& target) : linker_(linker), target_(target) {}

  void make(const EntryOf& entry_of) {
    Strings components;
    Value versions = Value::map();
    for (const lock::Part& part : target_.stack) {
      if (part.is_framework()) continue;
      for (const lock::Package* package : target_.packages_of(part)) components.push_back(package->file);
      versions.set(part.name,
                   Value::map().set("name", part.name == "cuda" ? "CUDA SDK" : part.name).set("version", part.version));
    }
    find_links(components);
    // Those that only add to another's runtime come last, and leave its libraries alone.
    for (const bool adds : {false, true}) {
      const std::set<std::string> present = adds ? libraries() : std::set<std::string>();
      for (const lock::Package& package : target_.packages) {
        if (package.kind() == lock::Kind::archive && package.toolkit == adds)
          place(package, entry_of(package), present);
      }
    }
    linker_.set_owner(own_files);
    if (components.empty() && links_.empty()) return;
    write_links();
    linker_.write((home_ / "version.json").string(), to_json(versions));
  }

 private:
  void find_links(const Strings& components) {
    Strings tools;
    for (const lock::Package& package : target_.packages) {
      if (package.toolkit) tools.push_back(package.file);
    }
    // A release that has no recipe brings what it declares, and may not find it unaided.
    const bool all_wheels =
        target_.full_toolkit || (!target_.stack.empty() && target_.part("cuda") == nullptr && !target_.host.cpu_only);
    for (const auto& [path, file] : linker_.file_manifest()) {
      const bool is_tool = contains(tools, file.owner);
      if (!is_tool && !contains(components, file.owner) && !(all_wheels && contains(path, nvidia_directory))) continue;
      const std::string place = place_of(path);
      // conda links whole directories, and has one tool under two names.
      std::error_code ignored;
      if (place.empty() || (file.is_link && fs::is_directory(linker_.root() / path, ignored))) continue;
      if (is_tool && !file.is_link && linker_name(place).empty()) links_.erase(place);
      links_.emplace(place, path);
    }
  }

  [[nodiscard]] std::set<std::string> libraries() const {
    std::set<std::string> names;
    for (const auto& entry : links_) names.insert(linker_name(entry.first));
    for (const std::string& place : placed_) names.insert(linker_name(place));
    names.erase("");
    return names;
  }

  [[nodiscard]] bool is_wanted(const std::string& place) const {
    if (target_.full_toolkit) return !place.empty();
    return (!linker_name(place).empty() && !contains(place, "/stubs/")) || place.starts_with("include/") ||
           place.starts_with("nvvm/libdevice/") || place == "bin/ptxas";
  }

  void place(const lock::Package& package, const store::Entry& entry, const std::set<std::string>& present) {
    linker_.set_owner(package.file);
    const fs::path about = licence_directory(package);
    linker_.write((about / "ARCHIVE").string(), package.file + "\n");
    for (const archive::Member& member : entry.members) {
      const std::string place = nvidia::toolkit_path(member.path);
      std::string path;
      if (member.is_file() && nvidia::is_licence(member.path)) {
        path = (about / fs::path(member.path).filename()).string();
      } else if (member.type != archive::Member::Type::directory && is_wanted(place) &&
                 !present.contains(linker_name(place)) && !leaves_its_directory(entry, member) &&
                 placed_.insert(place).second) {
        path = (home_ / place).string();
        links_.erase(place);
      }
      if (!path.empty()) linker_.place_unlisted(path, entry, member);
    }
  }

  /// Such a link would mean something else in its new place.
  static bool leaves_its_directory(const store::Entry& entry, const archive::Member& member) {
    return !member.is_file() && fs::read_symlink(entry.root / member.path).has_parent_path();
  }

  void link(const fs::path& place, const fs::path& path) {
    linker_.link((home_ / place).string(), path.lexically_relative((home_ / place).parent_path()));
  }

  void write_links() {
    TextMap all = links_;
    for (const std::string& place : placed_) all.emplace(place, (home_ / place).string());
    for (const auto& [place, path] : all) {
      // Linkers, and some frameworks, ask for the name without a version.
      const std::string name = linker_name(place);
      if (!name.empty() && !placed_.contains(name)) links_.emplace(name, path);
    }
    linker_.settle();
    for (const std::string name : {"libstdc++.so.6", "libgcc_s.so.1", "libz.so.1"}) {
      if (should_expose(linker_.root() / "lib" / name, name)) links_.emplace("lib64/" + name, "lib/" + name);
    }
    for (const char* directory : {"bin", "include", "lib64"}) linker_.make_directory((home_ / directory).string());
    for (const auto& [place, path] : links_) link(place, path);
    if (!target_.full_toolkit) return;
    // conda's NCCL needs a later C++ runtime than the one in the directory of a GCC that nvcc accepts.
    if (fs::exists(linker_.root() / "lib/libstdc++.so.6")) link("lib64/libstdc++.so", "lib/libstdc++.so.6");
    // nvcc's profile leads there, and build tools look for `lib`.
    const fs::path directory =
        target_.host.platform == Platform::linux_64 ? "targets/x86_64-linux" : "targets/sbsa-linux";
    for (const char* name : {"bin", "include", "nvvm"}) link(directory / name, home_ / name);
    for (const fs::path& place : {directory / "lib", directory / "lib64", fs::path("lib")})
      link(place, home_ / "lib64");
  }

  Linker& linker_;
  const lock::Target& target_;
  const fs::path home_ = cuda_home("");
  TextMap links_;                 // in the toolkit, to the prefix's file
  std::set<std::string> placed_;  // in the toolkit, from archives
};

}  // namespace

void make_cuda_home(Linker& linker, const lock::Target& target, const EntryOf& entry_of) {
  CudaHome(linker, target).make(entry_of);
}

}  // namespace gpuenv::prefix
