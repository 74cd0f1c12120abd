// Defines the command `shell`, which starts the user's shell with an environment activated.
#include "gpuenv/activate/activate.hpp"
#include "gpuenv/os/standard_paths.hpp"
#include "gpuenv/workflow/environment.hpp"
#include "options.hpp"

namespace gpuenv::cli {
namespace {

int run_shell(const Invocation& invocation) {
  const prefix::Generation generation =
      workflow::held_environment(invocation.arguments.value("NAME"), invocation.settings, invocation.console);
  const std::string shell = os::lookup(invocation.settings.environment, "SHELL");
  invocation.console.note("Entering " + generation.name + "; 'exit' leaves it");
  os::execute({shell.empty() ? os::default_shell().string() : shell},
              activate::activated(generation, invocation.settings.environment, invocation.console));
}

}  // namespace

Command shell_command() {
  return {"shell", "Start your shell inside an environment", {name_argument()}, {"gpuenv shell tf25"}, run_shell};
}

}  // namespace gpuenv::cli
