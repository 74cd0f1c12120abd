// Defines the command `rollback`, which makes another generation of an environment current.
#include <fmt/core.h>

#include "gpuenv/workflow/rollback.hpp"
#include "options.hpp"

namespace gpuenv::cli {
namespace {

int run_rollback(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  workflow::RollbackOptions options{.choice = environment_choice(arguments), .dry_run = arguments.has("--dry-run")};
  if (arguments.has("--to")) options.to = arguments.value("--to");
  const auto [current, chosen] = workflow::roll_back(options, invocation.settings, invocation.console);
  if (invocation.json()) {
    print_json(Value::map()
                   .set("name", chosen.name)
                   .set("prefix", chosen.prefix.string())
                   .set("generation", chosen.number)
                   .set("previous", current.number)
                   .set("dry_run", options.dry_run));
  } else if (chosen.prefix == current.prefix) {
    print(fmt::format("{} is at generation {} already\n", current.name, current.number));
  } else {
    print(fmt::format("{} {} from generation {} to {}\n", options.dry_run ? "Would switch" : "Switched", chosen.name,
                      current.number, chosen.number));
  }
  return 0;
}

}  // namespace

Command rollback_command() {
  return {"rollback",
          "Switch an environment back to the generation that was in use before",
          {name_argument(),
           env_option(),
           {"--to", "NUMBER", "Switch to this generation instead of the previous one"},
           {"--dry-run", "", "Show which generation would become current, without switching"},
           json_option()},
          {"gpuenv rollback tf25"},
          run_rollback};
}

}  // namespace gpuenv::cli
