// Defines the command `lock`, which solves a manifest and installs nothing.
#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/workflow/lock.hpp"
#include "options.hpp"
#include "packages.hpp"

namespace gpuenv::cli {
namespace {

int run_lock(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const fs::path file = manifest_file(arguments);
  const workflow::LockOptions options{.check = arguments.has("--check") || arguments.has("--locked"),
                                      .refresh = arguments.has("--refresh"),
                                      .dry_run = arguments.has("--dry-run"),
                                      .machine = machine_flags(arguments),
                                      .no_as_of = arguments.has("--no-as-of")};
  os::catch_interrupts();
  const workflow::LockResult result = workflow::lock_project(file, options, invocation.settings, invocation.console);

  if (invocation.json()) {
    Value packages = Value::list();
    for (const lock::Target& target : result.lock.targets) {
      add_packages(packages, target.packages, target.name, target.environment);
    }
    print_json(Value::map()
                   .set("lock", result.file.string())
                   .set("changed", result.changed)
                   .set("packages", std::move(packages))
                   .set("unchecked", result.unchecked.names()));
    return 0;
  }
  print(result.changed ? fmt::format("{} {}\n", options.dry_run ? "Would write" : "Wrote", result.file.string())
                       : result.file.string() + " is up to date\n");
  std::vector<Strings> rows;
  for (const lock::Target& target : result.lock.targets) {
    rows.push_back({target.label() + ":", counted(target.packages.size(), "package"), describe_stack(target)});
  }
  print_table(rows, "  ");
  const auto has_gpus = [](const lock::Target& target) { return !target.host.cpu_only; };
  if (!result.unchecked.empty() && std::ranges::any_of(result.lock.targets, has_gpus)) {
    print(describe_unchecked(result.unchecked) + ".\n");
  }
  return 0;
}

}  // namespace

Command lock_command() {
  return {"lock",
          "Solve the manifest, and pin every package in a lockfile",
          with_target_options(
              {{"-f,--file", "FILE", "The manifest to solve (default: gpuenv.yaml)"},
               {"--check", "", "Exit with code 5 if the lockfile is missing or stale; write nothing"},
               {"--locked", "", "Exit with code 5 if the lockfile is missing or stale, like --check"},
               {"--refresh", "", "Solve again even if the manifest has not changed, keeping the pins that still fit"},
               {"--dry-run", "", "Solve without writing the lockfile"},
               {"--no-as-of", "", "Solve another tool's file with the newest versions, instead of those of its date"},
               offline_option(),
               json_option()}),
          {"gpuenv lock -f tf25.yaml", "gpuenv lock --gpu A100 --driver 470.57.02"},
          run_lock};
}

}  // namespace gpuenv::cli
