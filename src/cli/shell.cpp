// Defines the command `shell`, which starts the user's shell with an environment activated.
#include "gpuenv/activate/activate.hpp"
#include "gpuenv/activate/subshell.hpp"
#include "gpuenv/workflow/environment.hpp"
#include "options.hpp"

namespace gpuenv::cli {
namespace {

int run_shell(const Invocation& invocation) {
  const prefix::Generation generation =
      workflow::held_environment(invocation.arguments.value("NAME"), invocation.settings, invocation.console);
  invocation.console.note("Entering " + generation.name + "; 'exit' leaves it");
  const os::Environment& current = invocation.settings.environment;
  const os::Environment entered = activate::activated(generation, current, invocation.console);
  activate::start_shell(generation, current, entered, invocation.console);
}

}  // namespace

Command shell_command() {
  return {"shell", "Start your shell inside an environment", {name_argument()}, {"gpuenv shell tf25"}, run_shell};
}

}  // namespace gpuenv::cli
