// The options that several commands share, and how their values are read.
#pragma once

#include "command.hpp"
#include "gpuenv/workflow/verify.hpp"

namespace gpuenv::cli {

Option json_option();
Option offline_option();
Option name_argument();

/// Appends --driver and --gpu.
std::vector<Option> with_machine_options(std::vector<Option> options);
/// Appends those two, and the options for all else that a manifest can say about a target.
std::vector<Option> with_target_options(std::vector<Option> options);
workflow::MachineFlags machine_flags(const Arguments& arguments);

/// Appends the options that `verify` and `doctor` share.
std::vector<Option> with_check_options(std::vector<Option> options);
workflow::VerifyOptions verify_options(const Arguments& arguments);

Option recipes_option();
/// Returns the built-in recipes, with those of --recipes over them.
recipe::RecipeIndex read_recipes(const Arguments& arguments);

/// Returns --file, or else the manifest in the working directory, if there is one.
std::optional<fs::path> manifest_file_if_any(const Arguments& arguments);
/// Does the same, but throws Failure::input if there is neither.
fs::path manifest_file(const Arguments& arguments);
/// Does the same, but also accepts a gpuenv.lock in the working directory.
fs::path project_file(const Arguments& arguments);
/// Returns --target, or else GPUENV_TARGET.
std::string target_name(const Invocation& invocation);
/// Joins each FRAMEWORK with the version that follows it, so that `tensorflow 2.5` needs no quotes.
Strings framework_words(const Arguments& arguments);

}  // namespace gpuenv::cli
