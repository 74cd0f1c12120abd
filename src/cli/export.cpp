// `export` and `pack`.
#include <fmt/core.h>

#include "gpuenv/activate/fixed.hpp"
#include "gpuenv/os/user_files.hpp"
#include "gpuenv/prefix/layout.hpp"
#include "gpuenv/workflow/project.hpp"
#include "shared.hpp"

namespace gpuenv::cli {
namespace {

/// A named environment is handed on as it is installed.
workflow::Choice choice_of(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  if (arguments.has("NAME") || (!arguments.has("--file") && !local_manifest() && !fs::exists("gpuenv.lock"))) {
    const prefix::Generation generation = held_environment(invocation, arguments.value("NAME"));
    return {prefix::records_directory(generation.prefix) / "gpuenv.lock", generation.target, false, generation.name,
            generation.owner};
  }
  return {project_file(arguments), target_name(invocation), arguments.has("--locked")};
}

Strings formats() {
  Strings names = workflow::export_formats();
  names.emplace_back("modulefile");
  return names;
}

int run_export(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const std::string format = arguments.value("--format");
  if (!contains(formats(), format)) {
    throw Error(Failure::input, format.empty() ? "choose a --format" : "unknown format '" + format + "'")
        .with_hint(nearest_or_all(format, formats(), "formats"));
  }
  os::catch_interrupts();
  const fs::path output = arguments.value("--output");
  std::string text;
  if (format == "modulefile") {
    const prefix::Generation generation = named_environment(invocation, arguments.value("NAME"));
    workflow::require_other_file(output, {generation.owner});
    text = activate::modulefile(generation, invocation.console);
  } else {
    const workflow::Choice choice = choice_of(invocation);
    workflow::require_other_file(output, choice);
    text = workflow::export_project(choice, format, invocation.settings, invocation.console);
  }
  if (!output.empty()) {
    os::save_file(output, text);
  } else {
    print(text);
  }
  return 0;
}

int run_pack(const Invocation& invocation) {
  os::catch_interrupts();
  const fs::path output = invocation.arguments.value("--output");
  const workflow::Choice choice = choice_of(invocation);
  workflow::require_other_file(output, choice);
  const auto [file, size, target] = workflow::pack_project(choice, output, invocation.settings, invocation.console);
  // A report would become part of the pack.
  if (os::is_same_file(file, "/dev/stdout")) return 0;
  if (invocation.json()) {
    Value packages = Value::list();
    add_packages(packages, target.packages, target.name);
    print_json(Value::map()
                   .set("file", file.string())
                   .set("size", size)
                   .set("target", target.name)
                   .set("packages", std::move(packages)));
  } else {
    print(fmt::format("Wrote {0} ({1}). Install it with: gpuenv create -f {0}\n", shell_quote(file.string()),
                      format_bytes(size)));
  }
  return 0;
}

std::vector<Option> with_choice_options(std::vector<Option> options) {
  options.insert(options.begin(), {{"NAME", "", "An environment (default: this folder's project, else the active one)"},
                                   {"-f,--file", "FILE", "A manifest or a lock instead"},
                                   {"--target", "NAME", "The lock's target (default: GPUENV_TARGET, else the first)"},
                                   {"--locked", "", "Exit with 5 if the lock is missing or stale"},
                                   offline_option()});
  return options;
}

}  // namespace

Command export_command() {
  return {"export",
          "Write a lock in another tool's format",
          with_choice_options({{"--format", "FORMAT", join(formats(), ", ")},
                               {"-o,--output", "FILE", "Write it here instead of printing it"}}),
          {"gpuenv export --format requirements --target windows",
           "gpuenv export tf25 --format modulefile -o modules/tf25"},
          run_export};
}

Command pack_command() {
  return {"pack",
          "Write one file from which 'create' installs without a network",
          with_choice_options({{"-o,--output", "FILE", "The file (default: NAME.gpack)"}, json_option()}),
          {"gpuenv pack -f tf25.yaml --target cluster"},
          run_pack};
}

}  // namespace gpuenv::cli
