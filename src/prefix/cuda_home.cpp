// CUDA_HOME holds symlinks to the files of the components' conda packages and wheels, and the files of vendor archives
// themselves. On Windows it has hard links instead, and its DLLs are in bin.
//
// Its library directory is what activation puts on the loader's search path. The prefix's own library directory cannot
// go there, because the system's ssh and git would then load its OpenSSL and crash.
#include "cuda_home.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "gpuenv/binary/elf.hpp"
#include "gpuenv/nvidia/redist.hpp"
#include "gpuenv/os/system.hpp"
#include "gpuenv/prefix/layout.hpp"

namespace gpuenv::prefix {
namespace {

constexpr std::string_view nvidia_directory = "/site-packages/nvidia/";

/// Tells whether CUDA_HOME should offer the prefix's own copy of a system library. A library that is loaded through a
/// symlink has the symlink's directory as its $ORIGIN, so it no longer finds the C++ runtime that lies beside its
/// file. Every program sees what is in CUDA_HOME, so a copy is offered only if it has all that the host's has.
bool should_expose(const fs::path& own, const std::string& name) {
  if (!fs::exists(own)) return false;
  const auto hosts = os::system_library(name);
  if (!hosts || name == binary::Loader::native().zlib) return !hosts;
  return binary::supersedes(own, *hosts);
}

class CudaHome {
 public:
  CudaHome(Linker& linker, const lock::Target& target) : linker_(linker), target_(target) {}

  void make(const EntryOf& entry_of) {
    Strings components;
    Strings named_libraries;
    Value versions = Value::map();
    for (const lock::Part& part : target_.stack) {
      if (part.is_framework()) continue;
      for (const lock::Package* package : target_.packages_of(part)) components.push_back(package->file);
      named_libraries.insert(named_libraries.end(), part.libraries.begin(), part.libraries.end());
      versions.set(part.name,
                   Value::map().set("name", part.name == "cuda" ? "CUDA SDK" : part.name).set("version", part.version));
    }
    find_links(components);
    find_libraries_elsewhere(components, named_libraries);
    // Archives that only add tools to another package's runtime come last, and leave that one's libraries alone.
    for (const bool adds_tools : {false, true}) {
      const std::set<std::string> present = adds_tools ? libraries() : std::set<std::string>();
      for (const lock::Package& package : target_.packages) {
        if (package.kind() != lock::Kind::archive || package.toolkit != adds_tools) continue;
        install_archive(package, entry_of(package), present);
      }
    }
    linker_.set_owner(own_files);
    if (components.empty() && links_.empty()) return;
    is_linux(layout_.platform) ? write_links() : write_aliases();
    linker_.write((home_ / cuda_.version_file).generic_string(), to_json(versions));
  }

 private:
  /// Returns where a file of the prefix belongs in CUDA_HOME, or an empty string if it does not.
  [[nodiscard]] std::string destination_of(std::string_view path) const {
    // Each of NVIDIA's wheels has a toolkit's directories under one such as nvidia/cublas or nvidia/cu13.
    const bool is_in_wheel = contains(path, nvidia_directory);
    return cuda_.destination_of(is_in_wheel ? cut(cut(path, nvidia_directory).second, "/").second : path);
  }

  /// Chooses the files of the prefix that get a symlink in CUDA_HOME. `components` are the file names of the
  /// components' packages.
  void find_links(const Strings& components) {
    Strings tools;
    for (const lock::Package& package : target_.packages) {
      if (package.toolkit) tools.push_back(package.file);
    }
    // A framework's release that no recipe describes brings the wheels that it declares, and may not find them unaided.
    const bool all_wheels =
        target_.full_toolkit || (!target_.stack.empty() && target_.part("cuda") == nullptr && !target_.host.cpu_only);
    std::string_view owner;
    bool is_tool = false;
    bool is_component = false;
    for (const auto& [path, file] : linker_.files()) {
      if (std::exchange(owner, file.owner) != file.owner) {
        is_tool = contains(tools, owner);
        is_component = contains(components, owner);
      }
      if (!is_tool && !is_component && !(all_wheels && contains(path, nvidia_directory))) continue;
      const std::string destination = destination_of(path);
      // conda's packages have symlinks to whole directories, which are skipped. They also have some tools under two
      // names, of which the real file wins.
      std::error_code ignored;
      if (destination.empty() || (file.is_link && fs::is_directory(linker_.root() / path, ignored))) continue;
      if (is_tool && !file.is_link && cuda_.unversioned_path(destination).empty()) links_.erase(destination);
      links_.emplace(destination, path);
    }
  }

  /// A component's package may keep its libraries in any directory, as a wheel with site-packages/tensorrt_libs does.
  /// Where a library that the recipe names has no symlink yet, all shared libraries of its directory get one.
  void find_libraries_elsewhere(const Strings& components, const Strings& named) {
    const auto in_home = [&](const fs::path& path) {
      return (cuda_.shared_libraries / path.filename()).generic_string();
    };
    std::vector<fs::path> candidates;
    std::set<fs::path> directories;
    for (const auto& [path, file] : linker_.files()) {
      if (!layout_.loader().is_shared_library(path) || !contains(components, file.owner)) continue;
      const fs::path& library = candidates.emplace_back(path);
      if (contains(named, library.filename().native()) && !links_.contains(in_home(library))) {
        directories.insert(library.parent_path());
      }
    }
    for (const fs::path& library : candidates) {
      if (directories.contains(library.parent_path())) links_.emplace(in_home(library), library.generic_string());
    }
  }

  /// Returns the libraries that CUDA_HOME has so far, by their paths without a version.
  [[nodiscard]] std::set<std::string> libraries() const {
    std::set<std::string> names;
    for (const auto& entry : links_) names.insert(cuda_.unversioned_path(entry.first));
    for (const std::string& path : unpacked_) names.insert(cuda_.unversioned_path(path));
    names.erase("");
    return names;
  }

  /// Installs the archive's licence and those of its files that are wanted, except for the libraries in `present`.
  void install_archive(const lock::Package& package, const store::Entry& entry, const std::set<std::string>& present) {
    linker_.set_owner(package.file);
    const fs::path licences = licence_directory(package);
    linker_.write((licences / "ARCHIVE").generic_string(), package.file + "\n");
    for (const archive::Member& member : entry.members) {
      const std::string destination = nvidia::toolkit_path(member.path);
      const bool is_wanted = target_.full_toolkit ? !destination.empty() : cuda_.is_needed_at_run_time(destination);
      if (member.is_file() && nvidia::is_licence(member.path)) {
        linker_.place_unlisted((licences / fs::path(member.path).filename()).generic_string(), entry, member);
      } else if (member.type != archive::Member::Type::directory && is_wanted &&
                 !present.contains(cuda_.unversioned_path(destination)) && !leaves_its_directory(entry, member) &&
                 unpacked_.insert(destination).second) {
        links_.erase(destination);
        linker_.place_unlisted((home_ / destination).generic_string(), entry, member);
      }
    }
  }

  /// Tells whether a member is a symlink into another directory, which would lead elsewhere once it has been moved.
  static bool leaves_its_directory(const store::Entry& entry, const archive::Member& member) {
    return !member.is_file() && fs::read_symlink(entry.root / member.path).has_parent_path();
  }

  /// Makes a symlink at `destination`, which is relative to CUDA_HOME, to `path`, which is relative to the prefix.
  void link(const fs::path& destination, const fs::path& path) {
    linker_.link((home_ / destination).generic_string(), path.lexically_relative((home_ / destination).parent_path()));
  }

  void write_aliases() {
    linker_.settle();
    for (const char* directory : {cuda_.bin, cuda_.include, cuda_.lib}) {
      linker_.make_directory((home_ / directory).generic_string());
    }
    for (const auto& [destination, path] : links_) linker_.alias((home_ / destination).generic_string(), path);
  }

  void write_links() {
    TextMap all = links_;
    for (const std::string& destination : unpacked_) all.emplace(destination, (home_ / destination).generic_string());
    for (const auto& [destination, path] : all) {
      // Linkers, and some frameworks, ask for the name without a version.
      const std::string name = cuda_.unversioned_path(destination);
      if (!name.empty() && !unpacked_.contains(name)) links_.emplace(name, path);
    }
    linker_.settle();
    const binary::Loader& loader = layout_.loader();
    for (const char* name : {loader.cxx_runtime, loader.compiler_runtime, loader.zlib}) {
      const fs::path own = fs::path(layout_.lib) / name;
      if (should_expose(linker_.root() / own, name)) {
        links_.emplace((fs::path(cuda_.lib) / name).generic_string(), own.generic_string());
      }
    }
    for (const char* directory : {cuda_.bin, cuda_.include, cuda_.lib}) {
      linker_.make_directory((home_ / directory).generic_string());
    }
    for (const auto& [destination, path] : links_) link(destination, path);
    if (target_.full_toolkit) write_links_for_compilers();
  }

  void write_links_for_compilers() {
    // conda's NCCL needs a later C++ runtime than the one in the directory of a GCC that nvcc accepts.
    const binary::Loader& loader = layout_.loader();
    if (const fs::path runtime = fs::path(layout_.lib) / loader.cxx_runtime; fs::exists(linker_.root() / runtime)) {
      link(fs::path(cuda_.lib) / loader.unversioned_name(loader.cxx_runtime), runtime);
    }
    // nvcc's profile leads to the target's directory, and build tools look for the libraries under either name.
    const fs::path target = fs::path(cuda_.targets) / cuda_.target;
    for (const char* name : {cuda_.bin, cuda_.include, cuda_.nvvm}) link(target / name, home_ / name);
    for (const fs::path& destination : {target / cuda_.lib_alias, target / cuda_.lib, fs::path(cuda_.lib_alias)}) {
      link(destination, home_ / cuda_.lib);
    }
  }

  Linker& linker_;
  const lock::Target& target_;
  const Layout& layout_ = Layout::native();
  const nvidia::CudaHomeLayout& cuda_ = layout_.cuda();
  const fs::path home_ = cuda_home("");
  TextMap links_;                   // This maps a path in CUDA_HOME to the file of the prefix that it leads to.
  std::set<std::string> unpacked_;  // These paths in CUDA_HOME hold the files of archives.
};

}  // namespace

void make_cuda_home(Linker& linker, const lock::Target& target, const EntryOf& entry_of) {
  CudaHome(linker, target).make(entry_of);
}

}  // namespace gpuenv::prefix
