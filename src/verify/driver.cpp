#include <fmt/core.h>

#include "checks.hpp"

namespace gpuenv::verify {

Check check_driver(const Subject& subject) {
  const gpu::Needs& needs = subject.target.needs;
  if (!needs.driver) return {"driver", Status::skipped, "nothing in the lock is known to need a driver"};
  if (!subject.host.problem.empty()) {
    return {"driver", Status::warning, "this host's driver does not work: " + subject.host.problem};
  }

  const gpu::Fit fit = gpu::fit({.driver = needs.driver, .code = needs.code}, subject.judged);
  if (fit.verdict != gpu::Verdict::works) {
    return {"driver", fit.verdict == gpu::Verdict::warn ? Status::warning : Status::failed,
            (fit.library.empty() ? "the stack" : fit.library) + " " + fit.problem};
  }
  const auto& driver = subject.judged.driver;
  if (!driver) {
    return {"driver", Status::skipped,
            fmt::format("no driver on this host or in the target; the stack needs {} or newer", needs.driver->str())};
  }
  const char* whose = driver == subject.host.facts.driver ? "this host's" : "the target's";
  return {"driver", Status::passed,
          fmt::format("{} driver {} can start the stack, which needs {}", whose, driver->str(), needs.driver->str())};
}

}  // namespace gpuenv::verify
