// Defines the commands `export` and `pack`, which write out one target for another tool or another machine.
#include <fmt/core.h>

#include "gpuenv/os/system.hpp"
#include "gpuenv/os/user_files.hpp"
#include "gpuenv/workflow/environment.hpp"
#include "gpuenv/workflow/export.hpp"
#include "gpuenv/workflow/pack.hpp"
#include "options.hpp"
#include "packages.hpp"

namespace gpuenv::cli {
namespace {

/// Selects the project in the working directory, unless an environment is named or there is no project.
workflow::Selection selection_of(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const workflow::EnvironmentChoice choice = environment_choice(arguments);
  if (arguments.has("NAME") ||
      (!arguments.has("--file") && !workflow::means_local_project(choice, invocation.settings))) {
    return workflow::Selection::of(
        workflow::hold_environment(choice, invocation.settings, invocation.console).generation.value());
  }
  return {.file = project_file(arguments),
          .target = target_name(invocation),
          .locked = arguments.has("--locked"),
          .environment = environment_name(arguments)};
}

/// Lists the values of --format. A modulefile is separate, since it describes an installed environment.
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
  const std::string text =
      format == "modulefile"
          ? workflow::export_modulefile(environment_choice(arguments), output, invocation.settings, invocation.console)
          : workflow::export_project(selection_of(invocation), format, output, invocation.settings, invocation.console);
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
  const auto [file, size, target] =
      workflow::pack_project(selection_of(invocation), output, invocation.settings, invocation.console);
  // When the pack goes to stdout, anything else that is printed there would corrupt it.
  if (os::is_standard_output(file)) return 0;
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

/// Prepends the options that choose what to export or pack.
std::vector<Option> with_selection_options(std::vector<Option> options) {
  options.insert(
      options.begin(),
      {{"NAME", "", "The environment to read (default: this directory's project, else the active environment)"},
       {"-f,--file", "FILE", "Read this manifest or lockfile instead of an environment"},
       env_option(),
       {"--target", "NAME", "The lockfile's target to use (default: GPUENV_TARGET, else the first)"},
       {"--locked", "", "Exit with code 5 if the lockfile is missing or stale"},
       offline_option()});
  return options;
}

}  // namespace

Command export_command() {
  return {"export",
          "Write a lockfile in another tool's format",
          with_selection_options({{"--format", "FORMAT", join(formats(), ", ")},
                                  {"-o,--output", "FILE", "Write the export to this file instead of standard output"}}),
          {"gpuenv export --format requirements --target windows",
           "gpuenv export tf25 --format modulefile -o modules/tf25"},
          run_export};
}

Command pack_command() {
  return {"pack",
          "Bundle an environment's packages into one file that 'create' installs offline",
          with_selection_options({{"-o,--output", "FILE", "The pack to write (default: NAME.gpack)"}, json_option()}),
          {"gpuenv pack -f tf25.yaml --target cluster"},
          run_pack};
}

}  // namespace gpuenv::cli
