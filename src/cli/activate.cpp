// Defines the commands `activate` and `deactivate`. A program cannot change its parent's variables, so both print code
// for the calling shell to evaluate.
#include "gpuenv/activate/activate.hpp"
#include "gpuenv/activate/shell_code.hpp"
#include "gpuenv/os/process_id.hpp"
#include "gpuenv/os/system.hpp"
#include "gpuenv/workflow/activate.hpp"
#include "options.hpp"

namespace gpuenv::cli {
namespace {

Option shell_option() {
  return {"--shell", "SHELL",
          "The shell to print code for: bash, zsh, sh, fish, tcsh or powershell (default: the calling shell, else sh)"};
}

/// Returns the shell that --shell names, which may be a path such as "/bin/zsh", or else the calling shell.
activate::Shell shell_of(const Arguments& arguments) {
  if (!arguments.has("--shell")) {
    return activate::shell_named(os::ProcessId::calling_shell().program()).value_or(activate::Shell::posix);
  }
  const std::string name = fs::path(arguments.value("--shell")).filename().string();
  if (const auto shell = activate::shell_named(name.empty() ? "sh" : name)) return *shell;
  throw Error(Failure::input, "the shell '" + name + "' is not supported")
      .with_hint("use bash, zsh, sh, fish, tcsh or powershell, or 'gpuenv shell'");
}

/// Returns the line that makes `shell` evaluate the output of a gpuenv command.
std::string way_to_run(activate::Shell shell, const std::string& command) {
  if (shell == activate::Shell::posix) return "eval $(gpuenv " + command + ")";
  if (shell == activate::Shell::tcsh) return "eval \"`gpuenv " + command + "`\"";
  return "gpuenv " + command + (shell == activate::Shell::fish ? " | source" : " | Invoke-Expression");
}

/// Assumes that a shell evaluates the output unless stdout is a terminal.
workflow::Evaluated is_evaluated() {
  return os::terminal_width(os::Stream::output) ? workflow::Evaluated::no : workflow::Evaluated::yes;
}

/// Prints the code that changes the shell's variables to `after`. On a terminal it also says how to run `command` so
/// that the code takes effect.
void print_change(const Invocation& invocation, activate::Shell shell, const os::Environment& after,
                  const std::string& command) {
  if (is_evaluated() == workflow::Evaluated::no) {
    invocation.console.note("A program cannot change the shell that started it. Run: " + way_to_run(shell, command));
  }
  print(activate::shell_code(shell, invocation.settings.environment, after, invocation.console) + "\n");
}

int run_activate(const Invocation& invocation) {
  const activate::Shell shell = shell_of(invocation.arguments);
  const os::Environment after = workflow::enter_environment(environment_choice(invocation.arguments), is_evaluated(),
                                                            invocation.settings, invocation.console);
  print_change(invocation, shell, after, "activate " + os::lookup(after, activate::name_variable));
  return 0;
}

int run_deactivate(const Invocation& invocation) {
  const activate::Shell shell = shell_of(invocation.arguments);
  print_change(invocation, shell, workflow::leave_environment(is_evaluated(), invocation.settings), "deactivate");
  return 0;
}

}  // namespace

Command activate_command() {
  return {"activate",
          "Print the shell code that activates an environment",
          {name_argument(), env_option(), shell_option()},
          {"eval $(gpuenv activate tf25)", "gpuenv activate tf25 | source               # fish",
           "eval \"`gpuenv activate tf25`\"               # tcsh",
           "gpuenv activate tf25 | Invoke-Expression    # PowerShell"},
          run_activate};
}

Command deactivate_command() {
  return {"deactivate",
          "Print the shell code that deactivates the active environment",
          {shell_option()},
          {"eval $(gpuenv deactivate)"},
          run_deactivate};
}

}  // namespace gpuenv::cli
