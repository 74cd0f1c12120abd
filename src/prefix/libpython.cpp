// Some frameworks' modules are linked against libpython, which conda's Python does not load. A module that
// has a run path of its own is not helped by the interpreter's. LD_LIBRARY_PATH would hand the library to the
// system's gdb and vim too, so it is linked into the module's own directory of libraries.
#include "gpuenv/binary/elf.hpp"
#include "installers.hpp"

namespace gpuenv::prefix {

void link_libpython(Linker& linker, const lock::Target& target) {
  Strings owners;
  for (const lock::Part& part : target.stack) {
    if (!part.is_framework()) continue;
    for (const lock::Package* package : target.packages_of(part)) owners.push_back(package->file);
  }
  constexpr std::string_view origin = "$ORIGIN";
  std::map<fs::path, fs::path> links;
  for (const auto& [path, file] : linker.file_manifest()) {
    if (file.is_link || !path.ends_with(".so") || !contains(owners, file.owner)) continue;
    const binary::Linkage linkage = binary::read_linkage(linker.root() / path);
    for (const std::string& name : linkage.needed) {
      if (!name.starts_with("libpython") || !linker.file_manifest().contains("lib/" + name)) continue;
      for (const std::string& directory : linkage.run_path) {
        if (!directory.starts_with(origin)) continue;
        links.emplace((fs::path(path).parent_path().concat(directory.substr(origin.size())) / name).lexically_normal(),
                      "lib/" + name);
      }
    }
  }
  for (const auto& [link, library] : links) {
    if (os::is_contained_path(link.native()) && !linker.file_manifest().contains(link.native())) {
      linker.link(link.native(), library.lexically_relative(link.parent_path()));
    }
  }
}

}  // namespace gpuenv::prefix
