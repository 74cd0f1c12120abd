// Some frameworks' modules are linked against libpython, which conda's Python does not load. A module that has a run
// path of its own is not helped by the interpreter's. LD_LIBRARY_PATH would hand the library to the system's gdb and
// vim too, so a symlink to it is put on the module's own run path instead.
#include "libpython.hpp"

#include "gpuenv/binary/elf.hpp"
#include "gpuenv/prefix/layout.hpp"

namespace gpuenv::prefix {

void link_libpython(Linker& linker, const lock::Target& target) {
  Strings owners;
  for (const lock::Part& part : target.stack) {
    if (!part.is_framework()) continue;
    for (const lock::Package* package : target.packages_of(part)) owners.push_back(package->file);
  }
  const Layout& layout = Layout::native();
  const std::string_view origin = layout.loader().origin;
  std::map<fs::path, fs::path> links;
  for (const auto& [path, file] : linker.files()) {
    if (file.is_link || !path.ends_with(layout.loader().library_suffix) || !contains(owners, file.owner)) continue;
    const binary::Linkage linkage = binary::read_linkage(linker.root() / path);
    for (const std::string& name : linkage.needed) {
      const std::string library = (fs::path(layout.lib) / name).string();
      if (!name.starts_with("libpython") || !linker.files().contains(library)) continue;
      for (const std::string& directory : linkage.run_path) {
        if (!directory.starts_with(origin)) continue;
        links.emplace((fs::path(path).parent_path().concat(directory.substr(origin.size())) / name).lexically_normal(),
                      library);
      }
    }
  }
  for (const auto& [link, library] : links) {
    if (os::is_contained_path(link.native()) && !linker.files().contains(link.native())) {
      linker.link(link.native(), library.lexically_relative(link.parent_path()));
    }
  }
}

}  // namespace gpuenv::prefix
