// Defines the command `run`, which starts a program with an environment activated.
#include "gpuenv/activate/activate.hpp"
#include "gpuenv/workflow/environment.hpp"
#include "options.hpp"

namespace gpuenv::cli {
namespace {

/// Replaces this process with the program. Its exit status and signals therefore need no forwarding, and it inherits
/// the lease that keeps `gc` from removing the generation.
int run_program(const Invocation& invocation) {
  if (invocation.arguments.trailing.empty()) {
    throw Error(Failure::input, "name a program to run").with_hint("gpuenv run -n NAME -- PROGRAM [ARGUMENT...]");
  }
  const prefix::Generation generation =
      workflow::held_environment(invocation.arguments.value("--name"), invocation.settings, invocation.console);
  os::execute(invocation.arguments.trailing,
              activate::activated(generation, invocation.settings.environment, invocation.console));
}

}  // namespace

Command run_command() {
  return {"run",
          "Run a program inside an environment",
          {{"-n,--name", "NAME", name_argument().help}},
          {"gpuenv run -n tf25 -- python train.py"},
          run_program,
          true};
}

}  // namespace gpuenv::cli
