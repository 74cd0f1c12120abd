// `activate` and `deactivate`.
#include "gpuenv/activate/activate.hpp"

#include "gpuenv/os/system.hpp"
#include "shared.hpp"

namespace gpuenv::cli {
namespace {

Option shell_option() {
  return {"--shell", "SHELL", "bash, zsh or sh; all three get the same code"};
}

void print_change(const Invocation& invocation, const os::Environment& after, const std::string& command) {
  const Strings shells{"bash", "zsh", "sh", "dash", "ksh", "posix"};
  const std::string shell = fs::path(invocation.arguments.value("--shell")).filename().string();
  if (!shell.empty() && !contains(shells, shell)) {
    throw Error(Failure::input, "the shell '" + shell + "' is not supported")
        .with_hint("use bash, zsh or sh, or start your shell with 'gpuenv run'");
  }
  const os::Environment& before = invocation.settings.environment;
  if (os::terminal_width(os::Stream::output)) {
    invocation.console.note("A program cannot change the shell that started it. Run: eval $(gpuenv " + command + ")");
  } else {
    const std::string left = os::lookup(before, activate::prefix_variable);
    const std::string entered = os::lookup(after, activate::prefix_variable);
    if (!left.empty() && left != entered) prefix::drop_lease(left, os::ProcessId::calling_shell());
  }
  print(activate::shell_code(before, after) + "\n");
}

int run_activate(const Invocation& invocation) {
  const std::string name = invocation.arguments.value("NAME");
  const prefix::Generation generation = os::terminal_width(os::Stream::output)
                                            ? named_environment(invocation, name)
                                            : held_environment(invocation, name, os::ProcessId::calling_shell());
  print_change(invocation, activate::activated(generation, invocation.settings.environment, invocation.console),
               "activate " + generation.name);
  return 0;
}

int run_deactivate(const Invocation& invocation) {
  print_change(invocation, activate::deactivated(invocation.settings.environment), "deactivate");
  return 0;
}

}  // namespace

Command activate_command() {
  return {"activate",
          "Print the shell code that enters an environment",
          {name_argument(), shell_option()},
          {"eval $(gpuenv activate tf25)"},
          run_activate};
}

Command deactivate_command() {
  return {"deactivate",
          "Print the shell code that leaves it",
          {shell_option()},
          {"eval $(gpuenv deactivate)"},
          run_deactivate};
}

}  // namespace gpuenv::cli
