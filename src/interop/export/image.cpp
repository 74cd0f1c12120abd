#include "export/image.hpp"

#include <fmt/core.h>

namespace gpuenv::interop {

std::string create_command(const ExportInput& input) {
  const std::string lock = input.lock_file.filename().string();
  if (!is_word(lock, "._-+")) {
    throw Error(Failure::input, "an image's recipe cannot name the lockfile '" + lock + "'")
        .with_hint("keep to letters, digits, '.', '_' and '-'");
  }
  if (!is_linux(input.target.host.platform)) throw Error(Failure::input, "an image needs a target for Linux");
  return fmt::format(
      "gpuenv create -f /project/{} -n {}{} --target {} --prefix /opt/env --copy --compile", lock, input.name,
      input.environment == manifest::default_environment ? "" : " --env " + input.environment, input.target.name);
}

}  // namespace gpuenv::interop
