// Defines the command `envs`, which lists the environments in the home and marks the active one with a star.
#include <fmt/core.h>

#include "gpuenv/activate/activate.hpp"
#include "gpuenv/prefix/environments.hpp"
#include "gpuenv/workflow/behind.hpp"
#include "options.hpp"

namespace gpuenv::cli {
namespace {

int run_envs(const Invocation& invocation) {
  const prefix::Environments environments(invocation.settings.home);
  Value list = Value::list();
  std::vector<Strings> rows{{"NAME", "GENERATION", "TARGET", "MADE FROM"}};
  for (const std::string& name : environments.names()) {
    const prefix::Generation current = environments.current(name);
    const bool active = os::lookup(invocation.settings.environment, activate::name_variable) == name;
    Value numbers = Value::list();
    for (const prefix::Generation& generation : environments.generations(name)) numbers.push(generation.number);
    std::error_code unreachable;
    const bool is_behind = workflow::warn_if_behind(current, current.owner, invocation.console);
    rows.push_back(
        {name + (active ? " *" : ""),
         fmt::format("{} (has {})", current.number, join(numbers.texts(), ", ")) + (is_behind ? ", behind" : ""),
         current.target,
         current.membership.is_cached
             ? "the cache of 'gpuenv run'"
             : current.owner + (fs::exists(current.owner, unreachable) || unreachable ? "" : " (gone)")});
    Value entry = Value::map()
                      .set("name", name)
                      .set("prefix", current.prefix.string())
                      .set("generation", current.number)
                      .set("generations", std::move(numbers));
    list.push(entry.set("target", current.target)
                  .set("owner", current.owner)
                  .set("active", active)
                  .set("environment", current.membership.environment)
                  .set("behind", is_behind)
                  .set("cached", current.membership.is_cached));
  }
  if (invocation.json()) {
    print_json(Value::map().set("environments", std::move(list)));
  } else if (rows.size() > 1) {
    print_table(rows);
  } else {
    invocation.console.note("There are no environments in " + invocation.settings.home.string());
  }
  return 0;
}

}  // namespace

Command envs_command() {
  return {"envs", "List the installed environments", {json_option()}, {"gpuenv envs"}, run_envs};
}

}  // namespace gpuenv::cli
