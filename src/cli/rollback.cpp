#include <fmt/core.h>

#include "gpuenv/workflow/gc.hpp"
#include "shared.hpp"

namespace gpuenv::cli {
namespace {

int run_rollback(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const prefix::Generation current = named_environment(invocation, arguments.value("NAME"));
  const prefix::Environments environments(invocation.settings.home);
  std::optional<prefix::Generation> chosen;
  Strings numbers;
  for (const prefix::Generation& generation : environments.generations(current.name)) {
    numbers.push_back(std::to_string(generation.number));
    if (numbers.back() == arguments.value("--to")) chosen = generation;
  }
  if (const auto earlier = environments.predecessors(current); !arguments.has("--to") && !earlier.empty()) {
    chosen = earlier.front();
  }
  if (!chosen) {
    const std::string wanted =
        arguments.has("--to") ? arguments.value("--to") : "before " + std::to_string(current.number);
    throw Error(Failure::input, fmt::format("{} has no generation {}", current.name, wanted))
        .with_hint("its generations are: " + join(numbers, ", ") + "; --to chooses one");
  }
  chosen->owner = current.owner;  // the name stays with the project that has it now
  const bool dry_run = arguments.has("--dry-run");
  if (!dry_run && !prefix::hold(*chosen, os::ProcessId::self())) {
    throw Error(Failure::input, fmt::format("generation {} of {} has just been removed", chosen->number, chosen->name));
  }
  if (const verify::Check files = verify::verify_files(*chosen); files.status == verify::Status::failed) {
    invocation.console.warn(fmt::format("generation {} is damaged: {}", chosen->number, files.detail));
  }
  if (chosen->prefix != current.prefix) workflow::warn_of_user_changes(current, invocation.console);
  if (!dry_run) {
    prefix::make_current(*chosen, arguments.has("--to") ? prefix::Switch::forward : prefix::Switch::back);
    prefix::drop_lease(chosen->prefix, os::ProcessId::self());
    workflow::clear_stale_files(invocation.settings, {});
  }
  if (invocation.json()) {
    print_json(Value::map()
                   .set("name", chosen->name)
                   .set("prefix", chosen->prefix.string())
                   .set("generation", chosen->number)
                   .set("previous", current.number)
                   .set("dry_run", dry_run));
  } else if (chosen->prefix == current.prefix) {
    print(fmt::format("{} is at generation {} already\n", current.name, current.number));
  } else {
    print(fmt::format("{} {} from generation {} to {}\n", dry_run ? "Would switch" : "Switched", chosen->name,
                      current.number, chosen->number));
  }
  return 0;
}

}  // namespace

Command rollback_command() {
  return {"rollback",
          "Switch an environment back to the generation that was in use before",
          {name_argument(),
           {"--to", "NUMBER", "Switch to this generation instead"},
           {"--dry-run", "", "Only say which"},
           json_option()},
          {"gpuenv rollback tf25"},
          run_rollback};
}

}  // namespace gpuenv::cli
