// `init` and `import`, which write a new manifest.
#include <fmt/core.h>

#include "gpuenv/base/embedded.hpp"
#include "gpuenv/manifest/edit.hpp"
#include "gpuenv/os/user_files.hpp"
#include "gpuenv/workflow/project.hpp"
#include "gpuenv/workflow/targets.hpp"
#include "shared.hpp"

namespace gpuenv::cli {

EmbeddedFiles embedded_files();

namespace {

constexpr const char* schema_file = "gpuenv.schema.json";

fs::path new_manifest(const Arguments& arguments) {
  fs::path file =
      arguments.has("--file") ? fs::path(arguments.value("--file")) : local_manifest().value_or("gpuenv.yaml");
  if (file.extension() == ".lock") {
    throw Error(Failure::input, "a manifest's name cannot end in .lock, as a lockfile's does");
  }
  if (fs::exists(file) && !arguments.has("--force") && !arguments.has("--dry-run")) {
    throw Error(Failure::input, file.string() + " exists already")
        .with_hint("name another with -f, or replace it with --force");
  }
  return file;
}

std::vector<Option> with_output_options(std::vector<Option> options) {
  options.insert(options.end(), {{"-o,-f,--file", "FILE", "The manifest to write (default: gpuenv.yaml)"},
                                 {"--force", "", "Replace it if it exists"},
                                 {"--dry-run", "", "Print it instead"},
                                 json_option()});
  return options;
}

void deliver(const Invocation& invocation, const fs::path& file, const std::string& text, Value json) {
  const bool dry_run = invocation.arguments.has("--dry-run");
  if (!dry_run) os::save_file(file, text);
  if (invocation.json()) {
    print_json(json.set("file", file.string()).set("manifest", text).set("dry_run", dry_run));
  } else {
    const std::string option = invocation.arguments.has("--file") ? " -f " + shell_quote(file.string()) : "";
    print(dry_run ? text
                  : fmt::format("Wrote {}. Look it over, and then run: gpuenv create{}\n", file.string(), option));
  }
}

std::string line_for(const std::string& key, const std::string& value, const char* example, const char* remark) {
  const std::string line = value.empty() ? fmt::format("# {}: {}", key, example) : fmt::format("{}: {}", key, value);
  return fmt::format("{:<28}  # {}\n", line, remark);
}

int run_init(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const fs::path file = new_manifest(arguments);
  const auto given = [&](const char* option) {
    return arguments.has(option) ? manifest::scalar(arguments.value(option)) : "";
  };
  Strings frameworks = framework_words(arguments);
  for (std::string& framework : frameworks) framework = manifest::scalar(framework);
  const recipe::RecipeIndex recipes = recipe::RecipeIndex::built_in();
  const nvidia::TargetHost host =
      machine_flags(arguments).applied_to(workflow::detect_host(invocation.settings).facts, recipes);

  std::string text =
      fmt::format("# yaml-language-server: $schema={}\n# Whatever is left out, gpuenv chooses.\n", schema_file);
  text += "name: " + workflow::environment_name(arguments.value("--name"), file) + "\n";
  text += line_for("framework", frameworks.size() > 1 ? "[" + join(frameworks, ", ") + "]" : join(frameworks, ""),
                   "pytorch 2.5", "pytorch, tensorflow, jax, paddle, onnxruntime or cupy");
  text += line_for("python", given("--python"), "3.12", "a bare version is a prefix");
  text += line_for("cuda", given("--cuda"), "12.4", "'toolkit: full' adds nvcc");
  text += line_for("pip", "[]", "", "'gpuenv add pandas' adds to this");
  text += line_for("conda", "[]", "", "and 'gpuenv add --conda ffmpeg' to this");
  text += "targets:  # the machines that the lock must fit\n";
  if (host.gpus.empty() && !host.cpu_only) {
    text += "  # No GPU was found here. Add 'driver: 550, gpus: [A100]', or 'gpus: none' for CPU builds.\n";
  }
  text += "  this-host: " + workflow::describe_host(host, recipes) + "\n";
  manifest::parse_manifest(parse_yaml(text, file.string()), file);

  if (!arguments.has("--dry-run")) {
    os::save_file(file.parent_path() / schema_file, embedded_files().front().text);
  }
  deliver(invocation, file, text, Value::map());
  return 0;
}

int run_import(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  if (!arguments.has("FILE")) {
    throw Error(Failure::input, "name the file to import").with_hint("gpuenv import environment.yml");
  }
  const fs::path file = new_manifest(arguments);
  if (!arguments.has("--dry-run") && os::is_same_file(file, arguments.value("FILE")) && file.stem() != "gpuenv") {
    throw Error(Failure::input, "-o would overwrite " + file.string() + ", which is being imported")
        .with_hint("name another file");
  }
  const interop::Imported imported =
      interop::import_file(arguments.value("FILE"), file.parent_path(), interop::Secrets::drop);
  for (const std::string& line : imported.dropped) invocation.console.note("Dropped " + line);
  for (const std::string& line : imported.guessed) invocation.console.note("Assumed " + line);

  const auto or_null = [](const std::string& text) { return text.empty() ? Value() : Value(text); };
  const interop::Imported::Framework first =
      imported.frameworks.empty() ? interop::Imported::Framework() : imported.frameworks.front();
  Value stack = Value::map().set("framework", or_null(first.name)).set("version", or_null(first.version));
  for (const char* key : {"python", "cuda", "cudnn", "nccl"}) {
    stack.set(key, or_null(os::lookup(imported.versions, key)));
  }
  Value frameworks = Value::list();
  for (const auto& [name, version] : imported.frameworks) {
    frameworks.push(Value::map().set("name", name).set("version", or_null(version)));
  }
  deliver(invocation, file, imported.manifest,
          Value::map()
              .set("stack", stack.set("frameworks", frameworks))
              .set("dropped", imported.dropped)
              .set("guessed", imported.guessed));
  return 0;
}

}  // namespace

Command init_command() {
  return {
      "init",
      "Write a manifest, with this host as its target",
      with_output_options(with_target_options({{"FRAMEWORK", "", "A framework, with or without a version", true},
                                               {"-n,--name", "NAME", "The environment's name (default: the folder's)"},
                                               {"--python", "VERSION", "Ask for this Python"},
                                               {"--cuda", "VERSION", "Ask for this CUDA"}})),
      {"gpuenv init pytorch", "gpuenv init tensorflow 2.5 --gpu A100 --driver 470"},
      run_init};
}

Command import_command() {
  return {"import",
          "Write a manifest from an environment.yml, a requirements file or a pyproject.toml",
          with_output_options({{"FILE", "", "The file to read"}}),
          {"gpuenv import environment.yml", "gpuenv import requirements.txt --dry-run"},
          run_import};
}

}  // namespace gpuenv::cli
