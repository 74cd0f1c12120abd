// `add`, `remove` and `update`.
#include "gpuenv/workflow/project.hpp"
#include "shared.hpp"

namespace gpuenv::cli {
namespace {

using Kind = workflow::Edit::Kind;

/// The environment that was made from this manifest, if there is one.
std::optional<prefix::Generation> environment_of(const fs::path& file, const lock::Lockfile& lock,
                                                 const fs::path& home) {
  try {
    auto generation = prefix::Environments(home).find(workflow::environment_name(lock.name, file));
    if (generation) workflow::require_owner(*generation, file);
    return generation;
  } catch (const Error&) {
    return std::nullopt;  // the name is another project's
  }
}

/// Another `add` may write the lockfile while this one installs. Whichever ends last must have installed the last one.
workflow::CreateResult install(const fs::path& file, const std::string& target, const Invocation& invocation) {
  while (true) {
    const auto installed = os::try_read_file(lock::path_beside(file));
    auto result =
        workflow::create({.file = file, .target = target, .frozen = true}, invocation.settings, invocation.console);
    if (os::try_read_file(lock::path_beside(file)) == installed) return result;
  }
}

template <Kind kind>
int run_edit(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  workflow::Edit edit{kind, arguments.values("PACKAGE"), arguments.has("--conda"), arguments.has("--dry-run")};
  for (const std::string& directory : arguments.values("--editable")) edit.packages.push_back("-e " + directory);
  if (edit.packages.empty() && kind != Kind::update) throw Error(Failure::input, "name a package");
  const fs::path file = manifest_file(arguments);
  os::catch_interrupts();
  const auto [before, after] = workflow::edit_project(file, edit, invocation.settings, invocation.console);
  const lock::Lockfile old = before.value_or(lock::Lockfile());
  Value json = Value::map().set("lock", after.file.string()).set("changed", after.changed).set("dry_run", edit.dry_run);
  json.set("changes", changes_json(old, after.lock));
  if (!invocation.json()) {
    print(after.changed ? (edit.dry_run ? "Would write " : "Wrote ") + after.file.string() + "\n"
                        : after.file.string() + " is up to date\n");
    for (const lock::Target& target : after.lock.targets) {
      if (after.lock.targets.size() > 1) print(target.name + ":\n");
      print_changes(packages_of(old, target.name), target.packages);
    }
  }

  const auto generation = environment_of(file, after.lock, invocation.settings.home);
  const bool installs = generation && !edit.dry_run && !arguments.has("--no-install");
  if (installs) {
    const workflow::CreateResult result = install(file, generation->target, invocation);
    if (result.action == workflow::CreateResult::Action::rejected) {
      if (!invocation.json()) print_report(result.report.value());
      add_report(json.set("installed", false), result.report.value());
      return fail_verification(invocation, json, "verification failed, so the environment stays as it was");
    }
    if (!invocation.json() && result.generation.value().prefix != generation->prefix) {
      print("Updated " + result.name + "; where it is active, run again: eval $(gpuenv activate " + result.name +
            ")\n");
    }
  } else if (!invocation.json() && !edit.dry_run) {
    print("'gpuenv create' installs it\n");
  }
  if (invocation.json()) print_json(json.set("installed", installs));
  return 0;
}

std::vector<Option> with_edit_options(std::vector<Option> options) {
  options.insert(options.end(), {{"-f,--file", "FILE", "The manifest (default: gpuenv.yaml)"},
                                 {"--no-install", "", "Leave the environment as it is"},
                                 {"--dry-run", "", "Solve, but change nothing"},
                                 offline_option(),
                                 json_option()});
  return options;
}

}  // namespace

Command add_command() {
  return {"add",
          "Add packages to the manifest, the lock and the environment",
          with_edit_options({{"PACKAGE", "",
                              "A requirement, a folder, an address, a framework, or python, cuda, cudnn or nccl", true},
                             {"--conda", "", "Take them from conda-forge instead of PyPI"},
                             {"-e,--editable", "FOLDER", "Add a folder, to be edited in place", true}}),
          {"gpuenv add 'pandas<2' tqdm", "gpuenv add --conda ffmpeg", "gpuenv add python=3.12"},
          run_edit<Kind::add>};
}

Command remove_command() {
  return {"remove",
          "Remove packages from them",
          with_edit_options({{"PACKAGE", "", "A name that the manifest lists", true}}),
          {"gpuenv remove pandas"},
          run_edit<Kind::remove>};
}

Command update_command() {
  return {"update",
          "Move packages to the newest versions that the manifest allows",
          with_edit_options({{"PACKAGE", "", "A locked package, a framework or a component (default: all)", true}}),
          {"gpuenv update numpy", "gpuenv update --dry-run"},
          run_edit<Kind::update>};
}

}  // namespace gpuenv::cli
