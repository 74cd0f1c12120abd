// Defines the command `run`, which starts a task, a Python file or a program with an environment activated.
#include "gpuenv/workflow/run.hpp"
#include "options.hpp"

namespace gpuenv::cli {
namespace {

int run_program(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  return workflow::run({enter_options(arguments, "--name"), arguments.values("--with"), arguments.trailing},
                       invocation.settings, invocation.console);
}

}  // namespace

Command run_command() {
  return {"run",
          "Run a task, a Python file or a program inside an environment",
          with_enter_options({{"-n,--name", "NAME", name_argument().help},
                              {"--exact", "", "Take NAME as it is, even inside a clone that has its own environment"},
                              {"--with", "PACKAGE", "Add a Python package for this run (repeatable)", true}}),
          {"gpuenv run train --epochs 3", "gpuenv run --with ipdb train.py", "gpuenv run -n tf25 -- python train.py"},
          run_program,
          true};
}

}  // namespace gpuenv::cli
