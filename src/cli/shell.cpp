// Defines the command `shell`, which starts the user's shell with an environment activated.
#include "gpuenv/activate/activate.hpp"
#include "gpuenv/os/standard_paths.hpp"
#include "gpuenv/workflow/environment.hpp"
#include "options.hpp"

namespace gpuenv::cli {
namespace {

int run_shell(const Invocation& invocation) {
  const workflow::EnterOptions options = enter_options(invocation.arguments, "NAME");
  const workflow::FoundEnvironment found =
      workflow::prepare_environment(workflow::find_environment(options.choice, invocation.settings), options,
                                    invocation.settings, invocation.console);
  const prefix::Generation& generation = found.generation.value();
  const std::string shell = os::lookup(invocation.settings.environment, "SHELL");
  invocation.console.note("Entering " + generation.name + "; 'exit' leaves it");
  os::execute({shell.empty() ? os::default_shell().string() : shell},
              workflow::variables_inside(generation, found.project, invocation.settings, invocation.console));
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
