#include "gpuenv/workflow/create.hpp"
#include "shared.hpp"

namespace gpuenv::cli {
namespace {

int run_verify(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const prefix::Generation generation = named_environment(invocation, arguments.value("NAME"));
  os::catch_interrupts();
  const verify::Report report = workflow::verify_environment(
      generation, {arguments.has("--require-gpu"), machine_flags(arguments)}, invocation.settings, invocation.console);
  Value json = Value::map().set("name", generation.name);
  add_report(json, report);
  if (!invocation.json()) print_report(report);
  if (!report.ok()) return fail_verification(invocation, std::move(json), generation.name + " failed verification");
  if (invocation.json()) print_json(json);
  return 0;
}

}  // namespace

Command verify_command() {
  return {"verify",
          "Check that an environment is whole and computes",
          with_machine_options(
              {name_argument(), {"--require-gpu", "", "Exit with 7 if this host has no GPU"}, json_option()}),
          {"gpuenv verify tf25 --require-gpu"},
          run_verify};
}

}  // namespace gpuenv::cli
