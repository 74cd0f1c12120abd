// Defines the commands `add`, `remove` and `update`, which change the project's files and then its environment.
#include "gpuenv/workflow/edit.hpp"
#include "changes.hpp"
#include "checks.hpp"
#include "install_plan.hpp"
#include "options.hpp"
#include "shell_lines.hpp"

namespace gpuenv::cli {
namespace {

using Kind = workflow::Edit::Kind;

void print_lockfile_changes(const lock::Lockfile& old, const workflow::LockResult& after, bool dry_run) {
  print(after.changed ? (dry_run ? "Would write " : "Wrote ") + after.file.string() + "\n"
                      : after.file.string() + " is up to date\n");
  print_changes(old, after.lock);
}

/// Prints what happened to the environment, or in a dry run what would happen. The update must not have been rejected.
void print_update(const workflow::EnvironmentUpdate& update, const Invocation& invocation) {
  const install::Outcome& outcome = update.outcome;
  if (!outcome.report) {
    if (!invocation.json()) print_install_plan(outcome.plan);  // Only a dry run verifies nothing.
    return;
  }
  // `create` shows the whole table of checks. Here the findings alone are enough.
  for (const verify::Finding& finding : outcome.report->findings()) {
    invocation.console.warn(finding.cause.str() + ": " + finding.detail);
  }
  if (const std::string line = describe_remembered(*outcome.report); !line.empty()) invocation.console.note(line);
  if (invocation.json()) return;
  print_offer_to_fix(*outcome.report);
  if (outcome.generation.value().prefix == update.before.prefix) return;
  const std::string& name = update.before.name;
  print("Updated " + name + "; where it is active, run again: " + way_to_activate(name) + "\n");
}

workflow::Edit read_edit(Kind kind, const Arguments& arguments, const fs::path& file) {
  workflow::Edit edit{.kind = kind,
                      .packages = arguments.values("PACKAGE"),
                      .conda = arguments.has("--conda"),
                      .dry_run = arguments.has("--dry-run"),
                      .requirement_files = arguments.values("--requirements"),
                      .group = arguments.has("--dev") ? "dev" : arguments.value("--group"),
                      .environment = arguments.value("--env"),
                      .target = arguments.value("--target")};
  for (const std::string& directory : arguments.values("--editable")) edit.packages.push_back("-e " + directory);
  if (arguments.has("--dev") && arguments.has("--group")) {
    throw Error(Failure::input, "--dev means --group dev, so give only one");
  }
  if (!edit.target.empty() && !(edit.group.empty() && edit.environment.empty())) {
    throw Error(Failure::input,
                "a target's packages are in every environment, so --target takes no group or environment");
  }
  if (!arguments.has("--file") && file.has_parent_path()) {
    edit.subdirectory = fs::current_path().lexically_relative(fs::canonical(file.parent_path()));
  }
  return edit;
}

/// Runs one of the three commands. The manifest and the lockfile are written first, and keep their changes even if the
/// environment then fails verification.
template <Kind kind>
int run_edit(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  if (kind != Kind::update && !arguments.has("PACKAGE") && !arguments.has("--editable") &&
      !arguments.has("--requirements")) {
    throw Error(Failure::input, "name a package");
  }
  const fs::path file = manifest_file(arguments);
  const workflow::Edit edit = read_edit(kind, arguments, file);
  os::catch_interrupts();
  const auto [before, after] = workflow::edit_project(file, edit, invocation.settings, invocation.console);
  const lock::Lockfile old = before.value_or(lock::Lockfile());
  Value json = Value::map().set("lock", after.file.string()).set("changed", after.changed).set("dry_run", edit.dry_run);
  json.set("changes", changes_json(old, after.lock));
  if (!invocation.json()) print_lockfile_changes(old, after, edit.dry_run);

  std::vector<workflow::EnvironmentUpdate> updates;
  if (!arguments.has("--no-install")) {
    updates = workflow::update_environments(file, after.lock, edit.dry_run, invocation.settings, invocation.console);
  }
  for (const workflow::EnvironmentUpdate& update : updates) {
    if (update.outcome.plan.action != install::Action::rejected) {
      print_update(update, invocation);
      continue;
    }
    const verify::Report& report = update.outcome.report.value();
    if (!invocation.json()) {
      print_report(report);
      print_offer_to_fix(report);
    }
    add_report(json.set("installed", false), report);
    return fail_verification(invocation, json, "verification failed, so the environment stays as it was");
  }
  if (invocation.json()) {
    print_json(json.set("installed", !updates.empty() && !edit.dry_run));
  } else if (updates.empty() && !edit.dry_run) {
    print("'gpuenv create" + (edit.environment.empty() ? "" : " --env " + edit.environment) + "' installs it\n");
  }
  return 0;
}

/// Appends the options that choose a section of the manifest.
std::vector<Option> with_section_options(std::vector<Option> options) {
  options.insert(options.end(), {{"--group", "GROUP", "Edit this group instead of the manifest's top level"},
                                 {"--dev", "", "Edit the group dev"},
                                 {"--env", "ENVIRONMENT", "Edit this environment's own keys, or put the group into it"},
                                 {"--target", "NAME", "Edit this target's own keys"}});
  return options;
}

std::vector<Option> with_edit_options(std::vector<Option> options) {
  options.insert(options.end(), {{"-f,--file", "FILE", "The project's manifest (default: gpuenv.yaml)"},
                                 {"--no-install", "", "Change the project's files, but not the installed environment"},
                                 {"--dry-run", "", "Solve and show the changes, without writing or installing them"},
                                 offline_option(),
                                 json_option()});
  return options;
}

}  // namespace

Command add_command() {
  return {
      "add",
      "Add packages to the manifest, the lockfile and the environment",
      with_edit_options(with_section_options(
          {{"PACKAGE", "",
            "What to add: a requirement, a directory, a URL, a framework, or python, cuda, cudnn or nccl", true},
           {"--conda", "", "Take the packages from conda-forge instead of PyPI"},
           {"-e,--editable", "DIRECTORY", "Add the project in this directory as an editable install", true},
           {"-r,--requirements", "FILE", "Add the packages of a requirements file", true}})),
      {"gpuenv add 'pandas<2' tqdm", "gpuenv add --dev pytest", "gpuenv add --conda ffmpeg", "gpuenv add python=3.12"},
      run_edit<Kind::add>};
}

Command remove_command() {
  return {"remove",
          "Remove packages from the manifest, the lockfile and the environment",
          with_edit_options(
              with_section_options({{"PACKAGE", "", "The name of a package to remove from the manifest", true}})),
          {"gpuenv remove pandas"},
          run_edit<Kind::remove>};
}

Command update_command() {
  return {
      "update",
      "Update packages to the newest versions that the manifest allows",
      with_edit_options({{"PACKAGE", "", "A locked package, framework or component to update (default: all)", true}}),
      {"gpuenv update numpy", "gpuenv update --dry-run"},
      run_edit<Kind::update>};
}

}  // namespace gpuenv::cli
