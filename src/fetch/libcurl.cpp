#include "libcurl.hpp"

#include "gpuenv/os/system.hpp"

namespace gpuenv::fetch {

const Libcurl& curl() {
  static const Libcurl loaded = [] {
    const os::SharedLibrary library("libcurl.so.4");
    Libcurl functions;
#define GPUENV_BIND(name) library.bind("curl_" #name, functions.name)
    GPUENV_CURL_FUNCTIONS(GPUENV_BIND);
#undef GPUENV_BIND
    return functions;
  }();
  return loaded;
}

}  // namespace gpuenv::fetch
