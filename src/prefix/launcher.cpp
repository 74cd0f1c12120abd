#include "launcher.hpp"

#include <fmt/core.h>

#include "gpuenv/conda/relocate.hpp"
#include "gpuenv/prefix/layout.hpp"
#include "gpuenv/python/metadata.hpp"

namespace gpuenv::prefix {

Launcher make_launcher(const std::string& entry_point, const fs::path& interpreter) {
  const auto parsed = python::EntryPoint::parse(entry_point);
  if (!parsed) throw Error(Failure::download, "'" + entry_point + "' is not a valid entry point");
  return {fmt::format("{}/{}", Layout::native().scripts, parsed->name),
          conda::script_header(interpreter.string()) + parsed->launcher()};
}

}  // namespace gpuenv::prefix
