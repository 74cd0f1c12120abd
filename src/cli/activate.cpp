// The commands `activate` and `deactivate`.
#include "gpuenv/activate/activate.hpp"
#include "gpuenv/activate/shell_code.hpp"
#include "gpuenv/os/process_id.hpp"
#include "gpuenv/os/system.hpp"
#include "gpuenv/workflow/activate.hpp"
#include "options.hpp"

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

workflow::Evaluated is_evaluated() {
  return os::terminal_width(os::Stream::output) ? workflow::Evaluated::no : workflow::Evaluated::yes;
}

void print_change(const Invocation& invocation, activate::Shell shell, const os::Environment& after,
                  const std::string& command) {
  if (is_evaluated() == workflow::Evaluated::no) {
    invocation.console.note("A program cannot change the shell that started it. Run: " + way_to_run(shell, command));
  }
  print(activate::shell_code(shell, invocation.settings.environment, after, invocation.console) + "\n");
}

int run_activate(const Invocation& invocation) {
  const activate::Shell shell = shell_of(invocation.arguments);
  const os::Environment after = workflow::enter_environment(invocation.arguments.value("NAME"), is_evaluated(),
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
