// Defines the command `gc`, which frees disk space in the home.
#include <fmt/core.h>

#include "gpuenv/workflow/gc.hpp"
#include "options.hpp"
#include "spared.hpp"

namespace gpuenv::cli {
namespace {

int run_gc(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  workflow::GcOptions options{.dry_run = arguments.has("--dry-run"), .force = arguments.has("--force")};
  if (arguments.has("--keep")) {
    const auto keep = parse_unsigned(arguments.value("--keep"));
    if (!keep) throw Error(Failure::input, "--keep takes a number of generations, such as 0");
    options.keep = *keep;
  }
  os::catch_interrupts();
  const workflow::GcResult result = workflow::collect_garbage(options, invocation.settings);
  for (const std::string& prefix : result.spared.in_use) invocation.console.note(prefix + " is in use, and stays");
  const Value changed = report_changed(invocation, result.spared, "gpuenv gc --force");
  for (const std::string& reason : result.unreadable) {
    invocation.console.warn("no package is removed from the store, since gc cannot tell which are needed: " + reason);
  }
  if (invocation.json()) {
    print_json(Value::map()
                   .set("dry_run", options.dry_run)
                   .set("freed", result.freed)
                   .set("generations", result.generations)
                   .set("entries", result.entries)
                   .set("spared", result.spared.in_use)
                   .set("changed", changed)
                   .set("unreadable", result.unreadable));
    return 0;
  }
  print(fmt::format("{} {} and {} from the store, {} {}\n", options.dry_run ? "Would remove" : "Removed",
                    counted(result.generations.size(), "generation"), counted(result.entries.size(), "package"),
                    options.dry_run ? "freeing" : "and freed", format_bytes(result.freed)));
  for (const std::string& prefix : result.generations) print("  " + prefix + "\n");
  return 0;
}

}  // namespace

Command gc_command() {
  return {"gc",
          "Remove old generations and unused packages to free disk space",
          {{"--keep", "NUMBER", "How many generations to keep besides each environment's current one (default: 1)"},
           {"--force", "", "Also remove old generations in which you have added or changed files"},
           {"--dry-run", "", "Show what would be removed, without removing it"},
           json_option()},
          {"gpuenv gc --dry-run", "gpuenv gc --keep 0"},
          run_gc};
}

}  // namespace gpuenv::cli
