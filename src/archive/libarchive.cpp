#include "libarchive.hpp"

#include "gpuenv/os/standard_paths.hpp"
#include "gpuenv/os/system.hpp"

namespace gpuenv::archive {

const Libarchive& libarchive() {
  static const Libarchive loaded = [] {
    const os::SharedLibrary library(os::library_file_name("archive", 13));
    Libarchive functions;
#define GPUENV_BIND(name) library.bind("archive_" #name, functions.name)
    GPUENV_ARCHIVE_FUNCTIONS(GPUENV_BIND);
#undef GPUENV_BIND
    return functions;
  }();
  return loaded;
}

}  // namespace gpuenv::archive
