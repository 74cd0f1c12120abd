#include "gpuenv/activate/activate.hpp"
#include "gpuenv/manifest/manifest.hpp"
#include "gpuenv/prefix/installation.hpp"
#include "gpuenv/workflow/create.hpp"
#include "shared.hpp"

namespace gpuenv::cli {
namespace {

fs::path xdg_directory(const os::Environment& environment, const char* variable, const char* under_home) {
  if (const fs::path directory = os::lookup(environment, variable); directory.is_absolute())
    return directory / "gpuenv";
  const std::string home = os::lookup(environment, "HOME");
  return home.empty() ? fs::path() : fs::path(home) / under_home / "gpuenv";
}

std::optional<NumericVersion> version_flag(const Arguments& arguments, const std::string& flag,
                                           const std::string& example) {
  if (!arguments.has(flag)) return std::nullopt;
  auto version = NumericVersion::parse(arguments.value(flag));
  if (!version) throw Error(Failure::input, flag + " takes a version, such as " + example);
  return version;
}

/// The one environment that was made from a file in the nearest directory, from here upwards, that has any.
std::string made_near_here(const prefix::Environments& environments) {
  std::map<fs::path, Strings> by_directory;
  for (const std::string& name : environments.names()) {
    if (const auto generation = environments.find(name)) {
      by_directory[fs::path(generation->owner).parent_path()].push_back(name);
    }
  }
  for (fs::path directory = fs::current_path(); directory.has_relative_path(); directory = directory.parent_path()) {
    if (by_directory.contains(directory))
      return by_directory[directory].size() == 1 ? by_directory[directory].front() : "";
  }
  return "";
}

void read_seconds(const os::Environment& environment, const std::string& variable, std::chrono::seconds& limit) {
  const std::string text = os::lookup(environment, variable);
  if (text.empty()) return;
  constexpr std::uint64_t a_year = 31'536'000;
  const std::uint64_t seconds = parse_unsigned(text).value_or(0);
  if (seconds == 0) throw Error(Failure::input, variable + " takes a number of seconds, not '" + text + "'");
  limit = std::chrono::seconds(std::min(seconds, a_year));
}

}  // namespace

workflow::Settings read_settings(os::Environment environment, const Arguments& arguments) {
  workflow::Settings settings{.home = os::lookup(environment, "GPUENV_HOME"),
                              .probe = {os::own_program().string(), "__probe"}};
  if (settings.home.empty()) settings.home = xdg_directory(environment, "XDG_DATA_HOME", ".local/share");
  if (settings.home.empty()) throw Error(Failure::input, "neither GPUENV_HOME nor HOME is set");
  settings.home = fs::absolute(settings.home).lexically_normal();
  const fs::path config_directory = xdg_directory(environment, "XDG_CONFIG_HOME", ".config");
  settings.config_file = (config_directory.empty() ? settings.home : config_directory) / "config.yaml";

  settings.fetch.offline = arguments.has("--offline");
  for (const char* variable : {"SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "PIP_CERT"}) {
    if (settings.fetch.ca_bundle.empty()) settings.fetch.ca_bundle = os::lookup(environment, variable);
  }
  settings.fetch.ca_directory = os::lookup(environment, "SSL_CERT_DIR");
  settings.fetch.netrc = os::lookup(environment, "NETRC");
  read_seconds(environment, "GPUENV_VERIFY_TIMEOUT", settings.check_time_limit);
  read_seconds(environment, "GPUENV_STALL_TIMEOUT", settings.fetch.stall_limit);
  settings.environment = std::move(environment);
  return settings;
}

Option json_option() {
  return {"--json", "", "Print the result as JSON"};
}

Option offline_option() {
  return {"--offline", "", "Use only the store, the cache and local folders"};
}

Option name_argument() {
  return {"NAME", "", "The environment (default: this folder's project, else the active one)"};
}

std::vector<Option> with_machine_options(std::vector<Option> options) {
  options.push_back({"--driver", "VERSION", "Judge by this NVIDIA driver instead of this host's"});
  options.push_back({"--gpu", "GPU", "Judge by this GPU: a name, a compute capability, or none; may repeat", true});
  return options;
}

std::vector<Option> with_target_options(std::vector<Option> options) {
  options = with_machine_options(std::move(options));
  options.push_back({"--platform", "PLATFORM", "Solve for linux-64, linux-aarch64 or win-64"});
  options.push_back({"--glibc", "VERSION", "Solve for this glibc instead of this host's"});
  options.push_back({"--wsl", "", "The machine runs WSL 2, so its driver is one for Windows"});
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
  options.push_back({"--skip", "CHECK", "Leave a check out, such as framework or nccl; may repeat", true});
  options.push_back({"--require-gpu", "", "Exit with 7 if this host has no GPU"});
  options.push_back(json_option());
  return with_machine_options(std::move(options));
}

workflow::VerifyOptions verify_options(const Arguments& arguments) {
  for (const std::string& name : arguments.values("--skip")) {
    if (contains(verify::skippable_checks(), name)) continue;
    throw Error(Failure::input, "there is no check '" + name + "' to skip")
        .with_hint(nearest_or_all(name, verify::skippable_checks(), "checks that can be skipped"));
  }
  return {arguments.has("--require-gpu"), machine_flags(arguments), arguments.has("--deep"),
          arguments.values("--skip")};
}

Option recipes_option() {
  return {"--recipes", "FOLDER", "A team's own recipes and messages, over the built-in ones"};
}

recipe::RecipeIndex read_recipes(const Arguments& arguments) {
  recipe::RecipeIndex recipes = recipe::RecipeIndex::built_in();
  if (!arguments.has("--recipes")) return recipes;
  const std::string directory = arguments.value("--recipes");
  if (!fs::is_directory(directory)) throw Error(Failure::input, "there is no folder " + directory);
  recipes.add_directory(directory);
  return recipes;
}

std::optional<fs::path> local_manifest() {
  for (const char* name : {"gpuenv.yaml", "gpuenv.yml"}) {
    std::error_code ignored;
    if (fs::exists(name, ignored)) return name;
  }
  return std::nullopt;
}

fs::path manifest_file(const Arguments& arguments) {
  if (arguments.has("--file")) return arguments.value("--file");
  if (auto file = local_manifest()) return std::move(*file);
  throw Error(Failure::input, "there is no gpuenv.yaml in this folder")
      .with_hint("'gpuenv init' or 'gpuenv import' writes one; or name a file with -f");
}

fs::path project_file(const Arguments& arguments) {
  return !arguments.has("--file") && !local_manifest() && fs::exists("gpuenv.lock") ? "gpuenv.lock"
                                                                                    : manifest_file(arguments);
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

prefix::Generation named_environment(const Invocation& invocation, std::string name) {
  const prefix::Environments environments(invocation.settings.home);
  if (const auto file = name.empty() ? local_manifest() : std::nullopt) {
    prefix::Generation generation =
        environments.current(workflow::environment_name(manifest::read_manifest(*file).name, *file));
    workflow::require_owner(generation, *file);
    return generation;
  }
  if (name.empty()) name = os::lookup(invocation.settings.environment, activate::name_variable);
  if (name.empty()) name = made_near_here(environments);
  if (name.empty()) throw Error(Failure::input, "name an environment").with_hint("'gpuenv envs' lists them");
  return environments.current(name);
}

prefix::Generation held_environment(const Invocation& invocation, const std::string& name,
                                    const os::ProcessId& holder) {
  while (true) {
    prefix::Generation generation = named_environment(invocation, name);
    if (!prefix::hold(generation, holder)) continue;
    if (const auto installation = prefix::read_installation(generation.prefix);
        installation.has_moved_to(generation.prefix)) {
      invocation.console.warn(generation.name + " was installed at " + installation.location.string() +
                              ", and its scripts still name that path; 'gpuenv create' rebuilds it here");
    }
    return generation;
  }
}

}  // namespace gpuenv::cli
