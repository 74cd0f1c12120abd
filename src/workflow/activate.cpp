#include "gpuenv/workflow/activate.hpp"

#include "gpuenv/activate/activate.hpp"
#include "gpuenv/prefix/leases.hpp"
#include "gpuenv/workflow/behind.hpp"
#include "gpuenv/workflow/enter.hpp"

namespace gpuenv::workflow {
namespace {

/// Passes the shell's lease on the generation that it leaves to the jobs that it may have started there.
void release_left(const os::Environment& before, const os::Environment& after) {
  const std::string left = os::lookup(before, activate::prefix_variable);
  if (left.empty() || left == os::lookup(after, activate::prefix_variable)) return;
  prefix::pass_on_lease(left, os::ProcessId::calling_shell());
}

}  // namespace

os::Environment enter_environment(const EnvironmentChoice& choice, Evaluated evaluated, const Settings& settings,
                                  Reporter& reporter) {
  const FoundEnvironment found = evaluated == Evaluated::yes
                                     ? hold_environment(choice, settings, reporter, os::ProcessId::calling_shell())
                                     : find_environment(choice, settings);
  const prefix::Generation generation = installed_generation(found, settings);
  warn_if_behind(generation, found.owner(), reporter);
  os::Environment after = variables_inside(generation, found.project, settings, reporter);
  if (evaluated == Evaluated::yes) release_left(settings.environment, after);
  return after;
}

os::Environment leave_environment(Evaluated evaluated, const Settings& settings) {
  os::Environment after = activate::deactivated(settings.environment);
  if (evaluated == Evaluated::yes) release_left(settings.environment, after);
  return after;
}

}  // namespace gpuenv::workflow
