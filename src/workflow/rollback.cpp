#include "gpuenv/workflow/rollback.hpp"

#include <fmt/core.h>

#include "gpuenv/install/left_behind.hpp"
#include "gpuenv/prefix/environments.hpp"
#include "gpuenv/prefix/leases.hpp"
#include "gpuenv/verify/files.hpp"
#include "gpuenv/workflow/behind.hpp"
#include "stale_files.hpp"

namespace gpuenv::workflow {
namespace {

prefix::Generation choose_generation(const prefix::Generation& current, const std::optional<std::string>& number,
                                     const prefix::Environments& environments) {
  std::optional<prefix::Generation> chosen;
  Strings numbers;
  for (const prefix::Generation& generation : environments.generations(current.name)) {
    numbers.push_back(std::to_string(generation.number));
    if (numbers.back() == number) chosen = generation;
  }
  if (const auto earlier = environments.predecessors(current); !number && !earlier.empty()) chosen = earlier.front();
  if (chosen) return *chosen;
  const std::string wanted = number.value_or("before " + std::to_string(current.number));
  throw Error(Failure::input, fmt::format("{} has no generation {}", current.name, wanted))
      .with_hint("its generations are: " + join(numbers, ", ") + "; --to chooses one");
}

}  // namespace

Rollback roll_back(const RollbackOptions& options, const Settings& settings, Reporter& reporter) {
  const FoundEnvironment found = find_environment(options.choice, settings);
  const prefix::Generation current = installed_generation(found, settings);
  prefix::Generation chosen = choose_generation(current, options.to, prefix::Environments(settings.home));
  chosen.owner = current.owner;  // The name stays with the project that has it now.
  chosen.membership = current.membership;
  if (!options.dry_run && !prefix::hold(chosen, os::ProcessId::self())) {
    throw Error(Failure::input, fmt::format("generation {} of {} has just been removed", chosen.number, chosen.name));
  }
  if (const verify::Check files = verify::check_files(chosen, false); files.status == verify::Status::failed) {
    reporter.warn(fmt::format("generation {} is damaged: {}", chosen.number, files.detail));
  }
  if (chosen.prefix != current.prefix) {
    for (const std::string& warning : install::describe_left_behind(current)) reporter.warn(warning);
  }
  if (!options.dry_run) {
    chosen.membership.is_rolled_back = lag_of(chosen, found.owner()).has_value();
    prefix::make_current(chosen, options.to ? prefix::Switch::forward : prefix::Switch::back);
    prefix::drop_lease(chosen.prefix, os::ProcessId::self());
    clear_stale_files(settings, {});
  }
  return {current, chosen};
}

}  // namespace gpuenv::workflow
