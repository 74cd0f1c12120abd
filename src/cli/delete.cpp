// Defines the command `delete`, which removes an environment but spares the generations that are still needed.
#include "gpuenv/workflow/delete.hpp"
#include "options.hpp"
#include "spared.hpp"

namespace gpuenv::cli {
namespace {

int run_delete(const Invocation& invocation) {
  const workflow::EnvironmentChoice choice = environment_choice(invocation.arguments);
  if (choice.name.empty() && choice.environment.empty()) {
    throw Error(Failure::input, "name the environment to delete").with_hint("'gpuenv envs' lists them");
  }
  const bool dry_run = invocation.arguments.has("--dry-run");
  const auto [name, spared] =
      workflow::delete_environment({choice, invocation.arguments.has("--force"), dry_run}, invocation.settings);
  const Value changed = report_changed(invocation, spared, "gpuenv delete --force " + name);
  for (const std::string& prefix : spared.in_use) {
    invocation.console.warn(prefix + " is in use and stays for now; delete again once its shells and jobs have ended");
  }
  if (invocation.json()) {
    print_json(
        Value::map().set("name", name).set("spared", spared.in_use).set("changed", changed).set("dry_run", dry_run));
  } else {
    print((dry_run ? "Would delete " : "Deleted ") + name + "\n");
  }
  return 0;
}

}  // namespace

Command delete_command() {
  return {"delete",
          "Delete an environment and its generations",
          {{"NAME", "", "The environment to delete"},
           {"--env", "ENVIRONMENT", "Delete this one of the project's environments"},
           {"--force", "", "Also delete generations in which you have added or changed files"},
           {"--dry-run", "", "Check that the environment exists, without deleting it"},
           json_option()},
          {"gpuenv delete tf25"},
          run_delete};
}

}  // namespace gpuenv::cli
