// Options and output that several commands have in common.
#pragma once

#include "command.hpp"
#include "gpuenv/workflow/create.hpp"

namespace gpuenv::cli {

/// From the variables that docs/commands.md lists.
workflow::Settings read_settings(os::Environment environment, const Arguments& arguments);

Option json_option();
Option offline_option();
Option name_argument();
/// `options`, then --driver and --gpu.
std::vector<Option> with_machine_options(std::vector<Option> options);
/// Those, and all else that a manifest can say of a target.
std::vector<Option> with_target_options(std::vector<Option> options);
workflow::MachineFlags machine_flags(const Arguments& arguments);
/// `options`, then those of `verify` and `doctor` alike.
std::vector<Option> with_check_options(std::vector<Option> options);
workflow::VerifyOptions verify_options(const Arguments& arguments);
Option recipes_option();
/// The built-in recipes, and those of --recipes over them.
recipe::RecipeIndex read_recipes(const Arguments& arguments);

/// The manifest in the working directory, if there is one.
std::optional<fs::path> local_manifest();
/// --file, or else that.
fs::path manifest_file(const Arguments& arguments);
/// The same, but a lock serves too.
fs::path project_file(const Arguments& arguments);
/// --target, or else GPUENV_TARGET.
std::string target_name(const Invocation& invocation);
/// Each FRAMEWORK with its version, so that `tensorflow 2.5` needs no quotes.
Strings framework_words(const Arguments& arguments);
/// The environment called `name`; without one, this directory's project's, or else the active one.
prefix::Generation named_environment(const Invocation& invocation, std::string name);
/// The same, under a lease.
prefix::Generation held_environment(const Invocation& invocation, const std::string& name,
                                    const os::ProcessId& holder = os::ProcessId::self());

Value version_or_null(const std::optional<NumericVersion>& version);
/// Adds the target's packages to a `packages` list.
void add_packages(Value& list, const std::vector<lock::Package>& packages, const std::string& target);
/// "tensorflow 2.5.0, python 3.8.20, cuda 11.2.2".
std::string describe_stack(const lock::Target& target);

/// None for a target that the lock lacks.
const std::vector<lock::Package>& packages_of(const lock::Lockfile& lock, const std::string& target);
Value changes_json(const lock::Lockfile& before, const lock::Lockfile& after);
/// Nothing when there was nothing before.
void print_changes(const std::vector<lock::Package>& before, const std::vector<lock::Package>& after);

/// Names the generations that stay for the sake of a user's files, and returns them as JSON.
Value report_changed(const Invocation& invocation, const prefix::Spared& spared, const std::string& command_to_force);
/// Adds `ok`, `gpu_verified`, `checks` and `findings`.
void add_report(Value& json, const verify::Report& report);
/// The table, and then the findings.
void print_checks(const verify::Report& report);
/// Those, and whether it is verified on a GPU.
void print_report(const verify::Report& report);
/// Prints `json` if asked to, with the failure in it, and the failure to stderr. Returns the exit code.
int fail_verification(const Invocation& invocation, Value json, const std::string& message);

}  // namespace gpuenv::cli
