// Defines the commands `init` and `import`, which write a new manifest.
#include <fmt/core.h>

#include "gpuenv/base/embedded.hpp"
#include "gpuenv/workflow/init.hpp"
#include "options.hpp"
#include "packages.hpp"

namespace gpuenv::cli {

/// Returns the manifest's JSON schema as the first file. The build generates the definition of this function.
EmbeddedFiles embedded_files();

namespace {

workflow::NewManifest output_of(const Arguments& arguments) {
  // A new project may lie inside another, and never replaces a pyproject.toml.
  const bool has_yml = fs::exists("gpuenv.yml") && !fs::exists("gpuenv.yaml");
  const std::string usual = has_yml ? "gpuenv.yml" : "gpuenv.yaml";
  return {arguments.has("--file") ? arguments.value("--file") : usual, arguments.has("--force"),
          arguments.has("--dry-run")};
}

std::vector<Option> with_output_options(std::vector<Option> options) {
  options.insert(options.end(), {{"-o,-f,--file", "FILE", "The manifest to write (default: gpuenv.yaml)"},
                                 {"--force", "", "Overwrite the manifest if it exists"},
                                 {"--dry-run", "", "Print the manifest instead of writing it"},
                                 json_option()});
  return options;
}

/// Reports the manifest that was written, or prints its `text` in a dry run. `json` has the command's own JSON keys.
void print_result(const Invocation& invocation, const std::string& text, Value json, const char* next_command) {
  const auto [file, force, dry_run] = output_of(invocation.arguments);
  if (invocation.json()) {
    print_json(json.set("file", file.string()).set("manifest", text).set("dry_run", dry_run));
  } else {
    const std::string option = invocation.arguments.has("--file") ? " -f " + shell_quote(file.string()) : "";
    print(dry_run ? text
                  : fmt::format("Wrote {}. Look it over, and then run: gpuenv {}{}\n", file.string(), next_command,
                                option));
  }
}

int run_init(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  workflow::InitOptions options{.name = arguments.value("--name"),
                                .frameworks = framework_words(arguments),
                                .machine = machine_flags(arguments),
                                .schema = embedded_files().front().text};
  if (arguments.has("--python")) options.python = arguments.value("--python");
  if (arguments.has("--cuda")) options.cuda = arguments.value("--cuda");
  print_result(invocation, workflow::init_project(output_of(arguments), options, invocation.settings), Value::map(),
               "create");
  return 0;
}

int run_import(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const auto [files, imported] =
      workflow::import_project(arguments.has("FILE") ? arguments.value("FILE") : ".", output_of(arguments),
                               {!arguments.has("--no-as-of"), invocation.settings.environment}, invocation.console);

  const interop::ImportResult::Framework first =
      imported.frameworks.empty() ? interop::ImportResult::Framework() : imported.frameworks.front();
  Value stack = Value::map().set("framework", or_null(first.name)).set("version", or_null(first.version));
  for (const std::string& key : stack_keys(recipe::RecipeIndex::built_in())) {
    stack.set(key, or_null(os::lookup(imported.versions, key)));
  }
  Value frameworks = Value::list();
  for (const auto& [name, version] : imported.frameworks) {
    frameworks.push(Value::map().set("name", name).set("version", or_null(version)));
  }
  print_result(invocation, imported.manifest,
               Value::map()
                   .set("stack", stack.set("frameworks", frameworks))
                   .set("dropped", imported.dropped)
                   .set("guessed", imported.guessed)
                   .set("notes", imported.notes)
                   .set("input", files.best.string())
                   .set("other_inputs", files.others)
                   .set("as_of", or_null(imported.as_of)),
               "create --fix");
  return 0;
}

}  // namespace

Command init_command() {
  return {"init",
          "Write a new manifest, with this host as its target",
          with_output_options(with_target_options(
              {{"FRAMEWORK", "", "A framework to require, optionally followed by its version", true},
               {"-n,--name", "NAME", "The environment's name (default: the directory's name)"},
               {"--python", "VERSION", "Require this Python version"},
               {"--cuda", "VERSION", "Require this CUDA version"}})),
          {"gpuenv init pytorch", "gpuenv init tensorflow 2.5 --gpu A100 --driver 470"},
          run_init};
}

Command import_command() {
  return {"import",
          "Write a manifest from another tool's file, such as environment.yml or requirements.txt",
          with_output_options({{"FILE", "", "The file to import, or a directory to find it in (default: this one)"},
                               {"--no-as-of", "", "Prefer the newest versions, instead of those of the file's date"}}),
          {"gpuenv import", "gpuenv import environment.yml", "gpuenv import requirements.txt --dry-run"},
          run_import};
}

}  // namespace gpuenv::cli
