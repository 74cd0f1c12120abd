// `activate` and `deactivate`.
#include "gpuenv/activate/activate.hpp"

#include "gpuenv/os/system.hpp"
#include "shared.hpp"

namespace gpuenv::cli {
namespace {

Option shell_option() {
  return {"--shell", "SHELL", "bash, zsh, sh, fish, tcsh or powershell (default: the one that calls, else sh)"};
}

activate::Shell shell_of(const Arguments& arguments) {
  if (!arguments.has("--shell")) {
    return activate::shell_named(os::ProcessId::calling_shell().program()).value_or(activate::Shell::posix);
  }
  const std::string name = fs::path(arguments.value("--shell")).filename().string();
  if (const auto shell = activate::shell_named(name.empty() ? "sh" : name)) return *shell;
  throw Error(Failure::input, "the shell '" + name + "' is not supported")
      .with_hint("use bash, zsh, sh, fish, tcsh or powershell, or 'gpuenv shell'");
}

std::string way_to_run(activate::Shell shell, const std::string& command) {
  if (shell == activate::Shell::posix) return "eval $(gpuenv " + command + ")";
  if (shell == activate::Shell::tcsh) return "eval \"`gpuenv " + command + "`\"";
  return "gpuenv " + command + (shell == activate::Shell::fish ? " | source" : " | Invoke-Expression");
}

void print_change(const Invocation& invocation, const os::Environment& after, const std::string& command) {
  const activate::Shell shell = shell_of(invocation.arguments);
  const os::Environment& before = invocation.settings.environment;
  if (os::terminal_width(os::Stream::output)) {
    invocation.console.note("A program cannot change the shell that started it. Run: " + way_to_run(shell, command));
  } else {
    const std::string left = os::lookup(before, activate::prefix_variable);
    const std::string entered = os::lookup(after, activate::prefix_variable);
    if (!left.empty() && left != entered) prefix::pass_on_lease(left, os::ProcessId::calling_shell());
  }
  print(activate::shell_code(shell, before, after, invocation.console) + "\n");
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
          {"eval $(gpuenv activate tf25)", "gpuenv activate tf25 | source               # fish",
           "eval \"`gpuenv activate tf25`\"               # tcsh",
           "gpuenv activate tf25 | Invoke-Expression    # PowerShell"},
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
