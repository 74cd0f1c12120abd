// Defines the command `outdated`, which shows what an update would move, and what holds the rest back.
#include "gpuenv/workflow/outdated.hpp"

#include "options.hpp"
#include "outdated_output.hpp"

namespace gpuenv::cli {
namespace {

int run_outdated(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const workflow::OutdatedOptions options{arguments.values("PACKAGE"), arguments.value("--env"),
                                          arguments.value("--target")};
  os::catch_interrupts();
  const auto targets = workflow::outdated(manifest_file(arguments), options, invocation.settings, invocation.console);
  if (invocation.json()) {
    print_json(outdated_json(targets));
  } else {
    print_outdated(targets, options.packages, arguments.has("--all"));
  }
  return 0;
}

}  // namespace

Command outdated_command() {
  return {"outdated",
          "Show which packages an update would move, and what holds the rest back",
          {{"PACKAGE", "", "Show only this package, framework or component (default: all packages)", true},
           {"--all", "", "Show each dependency in full, like the packages that the manifest names"},
           {"-f,--file", "FILE", "The manifest whose lockfile to look at (default: gpuenv.yaml)"},
           {"--target", "NAME", "Show only this target"},
           {"--env", "ENVIRONMENT", "Show only this one of the manifest's environments"},
           offline_option(),
           json_option()},
          {"gpuenv outdated", "gpuenv outdated numpy pytorch", "gpuenv outdated --all --target cluster"},
          run_outdated};
}

}  // namespace gpuenv::cli
