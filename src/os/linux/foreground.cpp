#include "gpuenv/os/foreground.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "gpuenv/os/system.hpp"
#include "gpuenv/os/system_error.hpp"
#include "run_in_child.hpp"

namespace gpuenv::os {
namespace {

constexpr int signalled = 128;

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

int run_in_foreground(const Command& command) {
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
    if (info.si_code != SI_KERNEL) kill(child, signal);  // A terminal has sent its signal to the child too.
    if (signal != SIGUSR1 && signal != SIGUSR2) stop = signal;
  }
  pthread_sigmask(SIG_SETMASK, &mask, nullptr);
  if (child < 0) throw system_error("run", command.arguments.at(0));
  if (WIFSIGNALED(status)) return signalled + WTERMSIG(status);
  // A program may end cleanly when it is told to stop, and whatever was to follow it must still not start.
  return WEXITSTATUS(status) == 0 && stop != 0 ? signalled + stop : WEXITSTATUS(status);
}

}  // namespace gpuenv::os
