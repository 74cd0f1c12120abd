#include "gpuenv/workflow/init.hpp"

#include <fmt/core.h>

#include "gpuenv/manifest/document.hpp"
#include "gpuenv/manifest/edit.hpp"
#include "gpuenv/manifest/manifest.hpp"
#include "gpuenv/os/user_files.hpp"
#include "gpuenv/workflow/targets.hpp"
#include "ownership.hpp"

namespace gpuenv::workflow {
namespace {

constexpr const char* schema_file = "gpuenv.schema.json";

void require_writable(const NewManifest& output) {
  if (output.file.extension() == ".lock") {
    throw Error(Failure::input, "a manifest's name cannot end in .lock, as a lockfile's does");
  }
  if (manifest::is_pyproject(output.file)) {
    throw Error(Failure::input, "gpuenv does not write a whole pyproject.toml")
        .with_hint("add the line [tool.gpuenv] to it, and it is a manifest");
  }
  if (output.file.stem() == "gpuenv" && manifest::is_pyproject_manifest(output.file.parent_path() / "pyproject.toml") &&
      !output.force && !output.dry_run) {
    throw Error(Failure::input, "pyproject.toml is a manifest already, and " + output.file.string() + " would hide it")
        .with_hint("--force writes it all the same");
  }
  if (fs::exists(output.file) && !output.force && !output.dry_run) {
    throw Error(Failure::input, output.file.string() + " exists already")
        .with_hint("name another with -f, or replace it with --force");
  }
}

std::string scalar_of(const std::optional<std::string>& text) {
  return text ? manifest::scalar(*text) : "";
}

/// Returns one line of the manifest. A key without a value is commented out, with an example.
std::string line_for(const std::string& key, const std::string& value, const char* example, const char* remark) {
  const std::string line = value.empty() ? fmt::format("# {}: {}", key, example) : fmt::format("{}: {}", key, value);
  return fmt::format("{:<28}  # {}\n", line, remark);
}

std::string starter_manifest(const fs::path& file, const InitOptions& options, const nvidia::TargetHost& host,
                             const recipe::RecipeIndex& recipes) {
  Strings frameworks = options.frameworks;
  for (std::string& framework : frameworks) framework = manifest::scalar(framework);
  std::string text =
      fmt::format("# yaml-language-server: $schema={}\n# gpuenv chooses any version that is left out.\n", schema_file);
  text += "name: " + project_name(options.name, file) + "\n";
  text += line_for("sync", "true", "", "'gpuenv run' first installs what the lockfile says");
  text += line_for("framework", frameworks.size() > 1 ? "[" + join(frameworks, ", ") + "]" : join(frameworks, ""),
                   "pytorch 2.5", "pytorch, tensorflow, jax, paddle, onnxruntime or cupy");
  text += line_for("python", scalar_of(options.python), "3.12", "a bare version such as 3.12 means 3.12.*");
  text += line_for("cuda", scalar_of(options.cuda), "12.4", "'toolkit: full' adds nvcc");
  text += line_for("pip", "[]", "", "'gpuenv add pandas' adds to this list");
  text += line_for("conda", "[]", "", "'gpuenv add --conda ffmpeg' adds to this list");
  text += "targets:  # the machines that the lockfile must fit\n";
  if (host.gpus.empty() && !host.cpu_only) {
    text += "  # No GPU was found here. Add 'driver: 550, gpus: [A100]', or 'gpus: none' for CPU builds.\n";
  }
  text += "  this-host: " + describe_host(host, recipes) + "\n";
  return text;
}

interop::ProjectFiles find_input(const fs::path& directory, Reporter& reporter) {
  interop::ProjectFiles files = interop::find_project_files(directory);
  for (const Error& error : files.errors) {
    reporter.warn(
        fmt::format("passing over a file that cannot be imported: {}: {}", error.location().str(), error.what()));
  }
  reporter.note("Importing " + files.best.string());
  if (!files.others.empty()) {
    reporter.note(fmt::format("Also found {}. To import another file, name it.", some_of(files.others)));
  }
  return files;
}

}  // namespace

std::string init_project(const NewManifest& output, const InitOptions& options, const Settings& settings) {
  require_writable(output);
  const recipe::RecipeIndex recipes = recipe::RecipeIndex::built_in();
  const nvidia::TargetHost host = options.machine.applied_to(detect_host(settings).as_target(), recipes);
  std::string text = starter_manifest(output.file, options, host, recipes);
  manifest::parse_manifest(parse_yaml(text, output.file.string()), output.file);  // This rejects invalid arguments.
  if (!output.dry_run) {
    os::save_file(output.file.parent_path() / schema_file, options.schema);
    os::save_file(output.file, text);
  }
  return text;
}

ImportedProject import_project(const fs::path& input, const NewManifest& output, const interop::Inference& inference,
                               Reporter& reporter) {
  require_writable(output);
  const interop::ProjectFiles files =
      fs::is_directory(input) ? find_input(input, reporter) : interop::ProjectFiles{input};
  if (!output.dry_run && os::is_same_file(output.file, files.best) && output.file.stem() != "gpuenv") {
    throw Error(Failure::input, "-o would overwrite " + output.file.string() + ", which is being imported")
        .with_hint("name another file");
  }
  interop::ImportResult imported = interop::import_with_groups(files.best, output.file.parent_path(), inference);
  imported.guessed.insert(imported.guessed.end(), imported.inferred.begin(), imported.inferred.end());
  for (const std::string& line : imported.dropped) reporter.note("Dropped " + line);
  for (const std::string& line : imported.guessed) reporter.note("Assumed " + line);
  for (const std::string& line : imported.notes) reporter.note(line);
  if (!output.dry_run) os::save_file(output.file, imported.manifest);
  return {files, std::move(imported)};
}

}  // namespace gpuenv::workflow
