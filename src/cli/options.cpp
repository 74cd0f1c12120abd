#include "options.hpp"

#include "gpuenv/verify/verify.hpp"
#include "gpuenv/workflow/discovery.hpp"

namespace gpuenv::cli {
namespace {

/// Returns the flag's version, or nothing if the flag is absent. Any other value throws an error that shows `example`.
std::optional<NumericVersion> version_flag(const Arguments& arguments, const std::string& flag,
                                           const std::string& example) {
  if (!arguments.has(flag)) return std::nullopt;
  auto version = NumericVersion::parse(arguments.value(flag));
  if (!version) throw Error(Failure::input, flag + " takes a version, such as " + example);
  return version;
}

}  // namespace

Option json_option() {
  return {"--json", "", "Print the result as JSON"};
}

Option offline_option() {
  return {"--offline", "", "Use only the store, the cache and local directories"};
}

Option name_argument() {
  return {"NAME", "", "The environment (default: that of this directory's project, else the active one)"};
}

Option env_option() {
  return {"--env", "ENVIRONMENT", "One of the manifest's environments (default: default)"};
}

workflow::EnvironmentChoice environment_choice(const Arguments& arguments, const std::string& key) {
  return {arguments.value(key), arguments.value("--env"), arguments.has("--exact")};
}

std::string environment_name(const Arguments& arguments) {
  return arguments.has("--env") ? arguments.value("--env") : manifest::default_environment;
}

std::vector<Option> with_enter_options(std::vector<Option> options) {
  options.insert(options.end(),
                 {env_option(),
                  {"--sync", "", "Lock and install first if the environment is behind, as 'sync: true' does"},
                  {"--no-sync", "", "Use the environment as it is, whatever the manifest's 'sync' says"},
                  offline_option()});
  return options;
}

workflow::EnterOptions enter_options(const Arguments& arguments, const std::string& key) {
  const bool syncs = arguments.has("--sync");
  if (syncs && arguments.has("--no-sync")) throw Error(Failure::input, "--sync and --no-sync rule each other out");
  return {environment_choice(arguments, key),
          syncs || arguments.has("--no-sync") ? std::optional(syncs) : std::nullopt};
}

std::vector<Option> with_machine_options(std::vector<Option> options) {
  options.push_back({"--driver", "VERSION", "Assume this NVIDIA driver version instead of this host's"});
  options.push_back({"--gpu", "GPU", "Assume this GPU: a name, a compute capability, or none (repeatable)", true});
  return options;
}

std::vector<Option> with_target_options(std::vector<Option> options) {
  options = with_machine_options(std::move(options));
  options.push_back({"--platform", "PLATFORM", "Solve for this platform: linux-64, linux-aarch64 or win-64"});
  options.push_back({"--glibc", "VERSION", "Solve for this glibc version instead of this host's"});
  options.push_back({"--wsl", "", "Assume that the machine runs WSL 2, and so has a Windows driver"});
  return options;
}

workflow::MachineFlags machine_flags(const Arguments& arguments) {
  workflow::MachineFlags flags{.driver = version_flag(arguments, "--driver", "550"),
                               .glibc = version_flag(arguments, "--glibc", "2.28"),
                               .gpus = arguments.values("--gpu"),
                               .wsl = arguments.has("--wsl")};
  if (arguments.has("--platform")) flags.platform = recipe::read_platform(arguments.value("--platform"));
  return flags;
}

std::vector<Option> with_check_options(std::vector<Option> options) {
  options.push_back({"--skip", "CHECK", "Skip a check, such as framework or imports (repeatable)", true});
  options.push_back({"--strict", "", "Exit with code 6 if a check warns"});
  options.push_back({"--require-gpu", "", "Exit with code 7 if this host has no GPU"});
  options.push_back(json_option());
  return with_machine_options(std::move(options));
}

workflow::VerifyOptions verify_options(const Arguments& arguments) {
  for (const std::string& name : arguments.values("--skip")) {
    if (contains(verify::skippable_checks(), name)) continue;
    throw Error(Failure::input, "there is no check '" + name + "' to skip")
        .with_hint(nearest_or_all(name, verify::skippable_checks(), "checks that can be skipped"));
  }
  return {arguments.has("--require-gpu"), machine_flags(arguments), arguments.has("--deep"), arguments.values("--skip"),
          arguments.has("--strict")};
}

Option recipes_option() {
  return {"--recipes", "DIRECTORY", "Load recipes and log messages from this directory, overriding built-in ones"};
}

recipe::RecipeIndex read_recipes(const Arguments& arguments) {
  recipe::RecipeIndex recipes = recipe::RecipeIndex::built_in();
  if (!arguments.has("--recipes")) return recipes;
  const std::string directory = arguments.value("--recipes");
  if (!fs::is_directory(directory)) throw Error(Failure::input, "there is no directory " + directory);
  recipes.add_directory(directory);
  return recipes;
}

std::optional<fs::path> manifest_file_if_any(const Arguments& arguments) {
  return arguments.has("--file") ? std::optional<fs::path>(arguments.value("--file")) : workflow::local_manifest();
}

fs::path manifest_file(const Arguments& arguments) {
  if (auto file = manifest_file_if_any(arguments)) return std::move(*file);
  throw Error(Failure::input, "there is no gpuenv.yaml in this directory or above it")
      .with_hint("'gpuenv init' or 'gpuenv import' writes one; or name a file with -f")
      .with_hint(workflow::pyproject_hint());
}

fs::path project_file(const Arguments& arguments) {
  const std::optional<fs::path> local = arguments.has("--file") ? std::nullopt : workflow::local_project();
  return local ? *local : manifest_file(arguments);
}

std::string target_name(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  return arguments.has("--target") ? arguments.value("--target")
                                   : os::lookup(invocation.settings.environment, "GPUENV_TARGET");
}

Strings framework_words(const Arguments& arguments) {
  Strings frameworks;
  for (const std::string& word : arguments.values("FRAMEWORK")) {
    if (!frameworks.empty() && word.find_first_of("0123456789<>=!~") == 0) {
      frameworks.back() += " " + word;
    } else {
      frameworks.push_back(word);
    }
  }
  return frameworks;
}

}  // namespace gpuenv::cli
