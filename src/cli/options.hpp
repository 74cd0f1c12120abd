// Declares the options that several commands share, and reads their values.
#pragma once

#include "command.hpp"
#include "gpuenv/workflow/enter.hpp"
#include "gpuenv/workflow/verify.hpp"

namespace gpuenv::cli {

Option json_option();
Option offline_option();
Option name_argument();
Option env_option();
/// Reads --env, and the environment's name from the argument or option called `key`.
workflow::EnvironmentChoice environment_choice(const Arguments& arguments, const std::string& key = "NAME");
/// Returns --env, or else the default environment.
std::string environment_name(const Arguments& arguments);

/// Appends --env, --sync, --no-sync and --offline, which `run` and `shell` share.
std::vector<Option> with_enter_options(std::vector<Option> options);
workflow::EnterOptions enter_options(const Arguments& arguments, const std::string& key);

/// Appends --driver and --gpu.
std::vector<Option> with_machine_options(std::vector<Option> options);
/// Appends --driver, --gpu, --platform, --glibc and --wsl, which together describe a target as a manifest does.
std::vector<Option> with_target_options(std::vector<Option> options);
/// Reads whichever options of `with_target_options` were given. An invalid version or platform throws Failure::input.
workflow::MachineFlags machine_flags(const Arguments& arguments);

/// Appends the options that `verify` and `doctor` share.
std::vector<Option> with_check_options(std::vector<Option> options);
/// Reads the options that steer verification. A --skip that names no skippable check throws Failure::input.
workflow::VerifyOptions verify_options(const Arguments& arguments);

Option recipes_option();
/// Returns the built-in recipes, overridden by those in the directory that --recipes names.
recipe::RecipeIndex read_recipes(const Arguments& arguments);

/// Returns --file, or else the manifest of the project that the working directory lies in, if there is one.
std::optional<fs::path> manifest_file_if_any(const Arguments& arguments);
/// Returns --file, or else the manifest of the project that the working directory lies in. Throws Failure::input if
/// there is neither.
fs::path manifest_file(const Arguments& arguments);
/// Works like `manifest_file`, but also takes a gpuenv.lock that has no manifest.
fs::path project_file(const Arguments& arguments);
/// Returns --target, or else GPUENV_TARGET.
std::string target_name(const Invocation& invocation);
/// Joins each FRAMEWORK with the version that follows it, so that `tensorflow 2.5` needs no quotes.
Strings framework_words(const Arguments& arguments);

}  // namespace gpuenv::cli
