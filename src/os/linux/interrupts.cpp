#include "gpuenv/os/interrupts.hpp"

#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "gpuenv/base/error.hpp"

namespace gpuenv::os {
namespace {

constexpr suseconds_t microseconds_to_clean_up = 700'000;

std::atomic<bool> interrupted{false};

/// Ends the process when its time to clean up is over. That is no worse than being killed, which every command has to
/// survive anyway.
void give_up(int /*signal*/) {
  constexpr std::string_view message = "error: interrupted\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  _exit(static_cast<int>(Failure::interrupted));
}

void note_interrupt(int /*signal*/) {
  interrupted = true;
  static_cast<void>(std::signal(SIGALRM, give_up));
  const itimerval once{{0, 0}, {0, microseconds_to_clean_up}};
  setitimer(ITIMER_REAL, &once, nullptr);
}

}  // namespace

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = note_interrupt;
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction previous {};
    sigaction(signal, nullptr, &previous);
    // A signal that nohup has disabled stays disabled.
    if (previous.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
}

bool is_interrupted() {
  return interrupted;
}

void check_interrupt() {
  if (interrupted) throw Error(Failure::interrupted, "interrupted");
}

}  // namespace gpuenv::os
