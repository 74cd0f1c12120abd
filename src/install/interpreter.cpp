#include "interpreter.hpp"

#include <fmt/core.h>

#include "gpuenv/os/files.hpp"
#include "gpuenv/os/process.hpp"
#include "gpuenv/prefix/layout.hpp"

namespace gpuenv::install {

void write_interpreter(const prefix::Generation& generation, const fs::path& home) {
  const fs::path file = prefix::interpreter_of(generation);
  const std::string text = std::string(prefix::interpreter_header) +
                           fmt::format(R"script(export GPUENV_HOME={0}
test -x {1} && exec {1} run --exact -n {2} -- python "$@"
exec "$(readlink -f "$GPUENV_HOME/envs/{2}/current")/{3}" "$@"
)script",
                                       shell_quote(home.string()), shell_quote(os::own_program().string()),
                                       generation.name, prefix::Layout::native().interpreter);
  try {
    const std::optional<std::string> old = os::try_read_file(file);
    if (old != text && (!os::status_of(file) || old.value_or("").starts_with(prefix::interpreter_header))) {
      os::replace_file_by(
          file, [&](os::File& out) { out.write(text); }, os::Access::writable_program);
    }
  } catch (const std::exception&) {
    return;  // The home is read-only.
  }
}

}  // namespace gpuenv::install
