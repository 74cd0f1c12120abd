// An archive of cuDNN or NCCL that the user has downloaded: what it is, by its content.
#include <fmt/core.h>

#include "gpuenv/gpu/elf.hpp"
#include "gpuenv/gpu/library_names.hpp"
#include "gpuenv/nvidia/redist.hpp"
#include "places.hpp"
#include "workbench.hpp"

namespace gpuenv::workflow {
namespace {

/// As a platform's name, or NVIDIA's for one that gpuenv has no name for. Empty for a file that is no binary.
std::string platform_of(const fs::path& library) {
  const std::string header = os::File::open(library).read_at(0, 20);
  if (header.starts_with("MZ")) return to_string(Platform::win_64);
  if (header.size() < 20 || !header.starts_with("\177ELF")) return "";
  const std::map<char, std::string> machines{
      {'\x3e', to_string(Platform::linux_64)}, {'\xb7', to_string(Platform::linux_aarch64)}, {'\x15', "linux-ppc64le"}};
  return machines.contains(header[18]) ? machines.at(header[18]) : "another processor";
}

/// Parts of cuDNN 8 link cuBLAS, whose number is CUDA's from 11 on.
std::optional<Dotted> linked_cuda(const fs::path& library) {
  for (const std::string& needed : gpu::read_linkage(library).needed) {
    const std::string stem = gpu::toolkit_stem(needed);
    if (stem == "cublas" || stem == "cublasLt") return Dotted::parse(cut(needed, ".so.").second);
  }
  return std::nullopt;
}

store::Entry unpacked(const store::Store& store, const fs::path& path) {
  try {
    const Sha256 digest = os::hash_file(path);
    return store.open(store.contains(digest) ? digest : store.add_file(path));
  } catch (const Error& error) {
    if (error.failure() != Failure::download) throw;
    throw error.within(path.filename().string())
        .as(Failure::input)
        .with_hint("take NVIDIA's tgz, tar.xz or zip, not a deb or an rpm");
  }
}

}  // namespace

Places::Supplied Places::read_supplied(const std::string& component, const std::string& file,
                                       const lock::Package* pin) {
  const fs::path path = path_of(file);
  const std::string name = path.filename().string();
  const auto named = recipe::ArchiveName::parse(name);
  if (!fs::is_regular_file(path)) {
    // Whoever only changes another line of the manifest need not have it.
    if (pin != nullptr) return {*pin, named.built_for};
    throw Error(Failure::input, path.string() + " does not exist");
  }
  const store::Entry entry = unpacked(bench_.store(), path);
  Supplied supplied{{.name = component,
                     .kind = lock::Kind::archive,
                     .source = "file",
                     .file = replace_all(name, " ", "-"),
                     .sha256 = entry.sha256,
                     .size = entry.size,
                     .location = file}};
  std::optional<Dotted> version;
  for (const archive::Member& member : entry.members) {
    const std::string own = fs::path(member.path).filename().string();
    if (!member.is_file()) continue;
    if (!version && (own == component + ".h" || own == component + "_version.h")) {
      version = nvidia::version_in_header(os::read_file(entry.root / member.path), component);
    }
    if (!gpu::toolkit_stem(own).starts_with(component)) continue;
    if (supplied.platform.empty()) {
      supplied.platform = own.ends_with(".dll") ? "win-64" : platform_of(entry.root / member.path);
    }
    if (!supplied.built_for) supplied.built_for = linked_cuda(entry.root / member.path);
  }
  if (!version) throw Error(Failure::input, fmt::format("{} has no {}.h that states a version", name, component));
  // The name says more, as long as it agrees.
  supplied.package.version = (named.version && named.version->is_in(*version) ? *named.version : *version).str();
  if (named.built_for && (!supplied.built_for || named.built_for->is_in(*supplied.built_for))) {
    supplied.built_for = named.built_for;
  }
  return supplied;
}

}  // namespace gpuenv::workflow
