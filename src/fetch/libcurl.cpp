#include "libcurl.hpp"

#include "gpuenv/os/standard_paths.hpp"
#include "gpuenv/os/system.hpp"

namespace gpuenv::fetch {

const Libcurl& curl() {
  static const Libcurl loaded = [] {
    const os::SharedLibrary library(os::library_file_name("curl", 4));
    Libcurl functions;
#define GPUENV_BIND(name) library.bind("curl_" #name, functions.name)
    GPUENV_CURL_FUNCTIONS(GPUENV_BIND);
#undef GPUENV_BIND
    return functions;
  }();
  return loaded;
}

}  // namespace gpuenv::fetch
