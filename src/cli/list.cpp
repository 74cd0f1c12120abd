// Defines the command `list`, which shows the packages in the lockfile of an environment's current generation.
#include "gpuenv/workflow/environment.hpp"
#include "options.hpp"
#include "packages.hpp"

namespace gpuenv::cli {
namespace {

int run_list(const Invocation& invocation) {
  const prefix::Generation generation =
      workflow::named_environment(environment_choice(invocation.arguments), invocation.settings);
  const lock::Target target = generation.read_target();
  if (invocation.json()) {
    Value packages = Value::list();
    add_packages(packages, target.packages, target.name);
    print_json(Value::map()
                   .set("name", generation.name)
                   .set("prefix", generation.prefix.string())
                   .set("generation", generation.number)
                   .set("packages", std::move(packages)));
    return 0;
  }
  std::vector<Strings> rows{{"NAME", "VERSION", "KIND", "SOURCE", "BUILD"}};
  for (const lock::Package& package : target.packages) {
    rows.push_back(
        {package.name, package.version, to_string(package.kind()), package.source(), package.build_string()});
  }
  print_table(rows);
  return 0;
}

}  // namespace

Command list_command() {
  return {"list",
          "List an environment's packages",
          {name_argument(), env_option(), json_option()},
          {"gpuenv list tf25 --json"},
          run_list};
}

}  // namespace gpuenv::cli
