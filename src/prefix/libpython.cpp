// Some frameworks' modules are linked against libpython, which conda's Python does not load. A module that
// has a run path of its own is not helped by the interpreter's. LD_LIBRARY_PATH would hand the library to the
// system's gdb and vim too, so it is linked into the module's own folder of libraries.
#include "gpuenv/gpu/elf.hpp"
#include "installers.hpp"

namespace gpuenv::prefix {

void link_libpython(Placer& placer, const lock::Target& target) {
  Strings owners;
  for (const lock::Part& part : target.stack) {
    if (!part.is_framework()) continue;
    for (const lock::Package* package : target.packages_of(part)) owners.push_back(package->file);
  }
  constexpr std::string_view origin = "$ORIGIN";
  std::map<fs::path, fs::path> links;
  for (const auto& [path, file] : placer.inventory()) {
    if (file.is_link || !path.ends_with(".so") || !contains(owners, file.owner)) continue;
    const gpu::Linkage linkage = gpu::read_linkage(placer.root() / path);
    for (const std::string& name : linkage.needed) {
      if (!name.starts_with("libpython") || !placer.inventory().contains("lib/" + name)) continue;
      for (const std::string& folder : linkage.run_path) {
        if (!folder.starts_with(origin)) continue;
        links.emplace((fs::path(path).parent_path().concat(folder.substr(origin.size())) / name).lexically_normal(),
                      "lib/" + name);
      }
    }
  }
  for (const auto& [link, library] : links) {
    if (os::is_contained_path(link.native()) && !placer.inventory().contains(link.native())) {
      placer.link(link.native(), library.lexically_relative(link.parent_path()));
    }
  }
}

}  // namespace gpuenv::prefix
