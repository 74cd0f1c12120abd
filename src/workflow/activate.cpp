#include "gpuenv/workflow/activate.hpp"

#include "gpuenv/activate/activate.hpp"
#include "gpuenv/prefix/leases.hpp"
#include "gpuenv/workflow/environment.hpp"

namespace gpuenv::workflow {
namespace {

/// Passes the shell's lease on the generation that it leaves to the jobs that it may have started there.
void release_left(const os::Environment& before, const os::Environment& after) {
  const std::string left = os::lookup(before, activate::prefix_variable);
  if (left.empty() || left == os::lookup(after, activate::prefix_variable)) return;
  prefix::pass_on_lease(left, os::ProcessId::calling_shell());
}

}  // namespace

os::Environment enter_environment(const std::string& name, Evaluated evaluated, const Settings& settings,
                                  Reporter& reporter) {
  const prefix::Generation generation = evaluated == Evaluated::yes
                                            ? held_environment(name, settings, reporter, os::ProcessId::calling_shell())
                                            : named_environment(name, settings);
  os::Environment after = activate::activated(generation, settings.environment, reporter);
  if (evaluated == Evaluated::yes) release_left(settings.environment, after);
  return after;
}

os::Environment leave_environment(Evaluated evaluated, const Settings& settings) {
  os::Environment after = activate::deactivated(settings.environment);
  if (evaluated == Evaluated::yes) release_left(settings.environment, after);
  return after;
}

}  // namespace gpuenv::workflow
