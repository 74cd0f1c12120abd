// Defines the command `audit`, with which the author of a recipe checks it against the packages that it describes.
#include "gpuenv/verify/audit.hpp"
#include "checks.hpp"
#include "gpuenv/workflow/environment.hpp"
#include "options.hpp"

namespace gpuenv::cli {
namespace {

int run_audit(const Invocation& invocation) {
  const prefix::Generation generation =
      workflow::named_environment(environment_choice(invocation.arguments), invocation.settings);
  const verify::Report report = verify::audit(generation, read_recipes(invocation.arguments));
  return finish_audit(invocation, Value::map().set("name", generation.name), report,
                      "The environment has no GPU stack, so no recipe applies.");
}

}  // namespace

Command audit_command() {
  return {"audit",
          "Compare recipes with an environment's installed packages (for recipe authors)",
          {name_argument(), env_option(), recipes_option(), json_option()},
          {"gpuenv audit tf25 --recipes recipes"},
          run_audit};
}

}  // namespace gpuenv::cli
