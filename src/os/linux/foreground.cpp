#include "gpuenv/os/foreground.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "gpuenv/os/system.hpp"
#include "gpuenv/os/system_error.hpp"
#include "procfs.hpp"
#include "run_in_child.hpp"

namespace gpuenv::os {
namespace {

constexpr int signalled = 128;

fs::path link_of(pid_t process, const char* name) {
  std::error_code ended;
  return fs::read_symlink(fs::path("/proc") / std::to_string(process) / name, ended);
}

/// Signals a shell and its programs. Those further down a pipeline, such as tee, are left to pass on what the first one
/// still prints, and they end when that does.
void signal_shell(pid_t shell, int signal) {
  std::vector<pid_t> children;
  for (const std::uint64_t pid : procfs::pids()) {
    const std::optional<procfs::Status> status = procfs::status_of(pid);
    if (status && status->parent == static_cast<std::uint64_t>(shell)) children.push_back(static_cast<pid_t>(pid));
  }
  const fs::path program = link_of(shell, "exe");
  std::vector<pid_t> first;
  std::ranges::copy_if(children, std::back_inserter(first), [&](pid_t child) {
    const fs::path input = link_of(child, "fd/0");
    return !input.native().starts_with("pipe:") ||
           std::ranges::none_of(children, [&](pid_t other) { return link_of(other, "fd/1") == input; });
  });
  kill(shell, signal);
  for (const pid_t child : first) {
    link_of(child, "exe") == program ? signal_shell(child, signal) : void(kill(child, signal));
  }
}

[[noreturn]] void become(const Command& command, const sigset_t& mask) {
  pthread_sigmask(SIG_SETMASK, &mask, nullptr);
  try {
    if (!command.directory.empty() && chdir(command.directory.c_str()) != 0) {
      throw system_error("enter", command.directory.native()).as(Failure::cannot_prepare);
    }
    execute(command.arguments, command.environment);
  } catch (const Error& error) {
    write_to(Stream::errors, std::string("error: ") + error.what() + "\n");
    exit_at_once(static_cast<int>(error.failure()));
  }
}

}  // namespace

int run_in_foreground(const Command& command, Foreground kind) {
  sigset_t awaited;
  sigset_t mask;
  sigemptyset(&awaited);
  for (const int signal : {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    // A signal that nohup has disabled stays disabled.
    if (signal == SIGCHLD || action.sa_handler != SIG_IGN) sigaddset(&awaited, signal);
  }
  keep_exit_statuses();
  pthread_sigmask(SIG_BLOCK, &awaited, &mask);
  const pid_t child = fork();
  if (child == 0) become(command, mask);

  int status = 0;
  int stop = 0;
  while (child > 0 && waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t info{};
    const timespec patience{0, 100'000'000};  // Another thread may have taken the SIGCHLD.
    const int signal = sigtimedwait(&awaited, &info, &patience);
    if (signal <= 0 || signal == SIGCHLD) continue;
    // A terminal has sent its signal to all of them already.
    if (info.si_code != SI_KERNEL) kind == Foreground::shell ? signal_shell(child, signal) : void(kill(child, signal));
    if (signal != SIGUSR1 && signal != SIGUSR2) stop = signal;
  }
  pthread_sigmask(SIG_SETMASK, &mask, nullptr);
  if (child < 0) throw system_error("run", command.arguments.at(0));
  if (WIFSIGNALED(status)) return signalled + WTERMSIG(status);
  // A program may end cleanly when it is told to stop, and whatever was to follow it must still not start.
  return WEXITSTATUS(status) == 0 && stop != 0 ? signalled + stop : WEXITSTATUS(status);
}

}  // namespace gpuenv::os
