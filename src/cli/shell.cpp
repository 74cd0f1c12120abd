// Defines the command `shell`, which starts the user's shell with an environment activated.
#include "gpuenv/activate/subshell.hpp"
#include "gpuenv/workflow/enter.hpp"
#include "options.hpp"

namespace gpuenv::cli {
namespace {

int run_shell(const Invocation& invocation) {
  const workflow::EnterOptions options = enter_options(invocation.arguments, "NAME");
  const workflow::FoundEnvironment found =
      workflow::prepare_environment(workflow::find_environment(options.choice, invocation.settings), options,
                                    invocation.settings, invocation.console);
  const prefix::Generation& generation = found.generation.value();
  invocation.console.note("Entering " + generation.name + "; 'exit' leaves it");
  const os::Environment& current = invocation.settings.environment;
  const os::Environment entered =
      workflow::variables_inside(generation, found.project, invocation.settings, invocation.console);
  activate::start_shell(generation, current, entered, invocation.console);
}

}  // namespace

Command shell_command() {
  return {"shell",
          "Start your shell inside an environment",
          with_enter_options({name_argument()}),
          {"gpuenv shell tf25"},
          run_shell};
}

}  // namespace gpuenv::cli
