// `run` and `shell`.
#include "gpuenv/activate/activate.hpp"
#include "shared.hpp"

namespace gpuenv::cli {
namespace {

/// The program takes this process's place, so its status and signals need no passing on, and it holds the
/// lease.
int run_program(const Invocation& invocation) {
  if (invocation.arguments.trailing.empty()) {
    throw Error(Failure::input, "name a program to run").with_hint("gpuenv run -n NAME -- PROGRAM [ARGUMENT...]");
  }
  const prefix::Generation generation = held_environment(invocation, invocation.arguments.value("--name"));
  os::execute(invocation.arguments.trailing,
              activate::activated(generation, invocation.settings.environment, invocation.console));
}

int run_shell(const Invocation& invocation) {
  const prefix::Generation generation = held_environment(invocation, invocation.arguments.value("NAME"));
  const std::string shell = os::lookup(invocation.settings.environment, "SHELL");
  invocation.console.note("Entering " + generation.name + "; 'exit' leaves it");
  os::execute({shell.empty() ? "/bin/sh" : shell},
              activate::activated(generation, invocation.settings.environment, invocation.console));
}

}  // namespace

Command shell_command() {
  return {"shell", "Start your shell inside an environment", {name_argument()}, {"gpuenv shell tf25"}, run_shell};
}

Command run_command() {
  return {"run",
          "Run a program inside an environment",
          {{"-n,--name", "NAME", name_argument().help}},
          {"gpuenv run -n tf25 -- python train.py"},
          run_program,
          true};
}

}  // namespace gpuenv::cli
