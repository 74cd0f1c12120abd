#include <algorithm>

#include "gpuenv/distribution/database.hpp"
#include "gpuenv/distribution/local_projects.hpp"
#include "gpuenv/fetch/url.hpp"
#include "gpuenv/interop/export.hpp"
#include "gpuenv/interop/pack.hpp"
#include "gpuenv/os/system.hpp"
#include "gpuenv/os/user_files.hpp"
#include "gpuenv/workflow/create.hpp"
#include "gpuenv/workflow/project.hpp"
#include "gpuenv/workflow/targets.hpp"
#include "lock_faults.hpp"
#include "owning_manifest.hpp"

namespace gpuenv::workflow {
namespace {

using Writer = std::string (*)(const interop::Exported&);

const std::map<std::string, Writer>& writers() {
  static const std::map<std::string, Writer> all{{"conda-explicit", interop::conda_explicit},
                                                 {"environment-yml", interop::environment_yml},
                                                 {"requirements", interop::requirements},
                                                 {"pylock", interop::pylock},
                                                 {"cyclonedx", interop::cyclonedx},
                                                 {"dockerfile", interop::dockerfile},
                                                 {"apptainer", interop::apptainer}};
  return all;
}

/// With the lock cut down to one target. That is for another machine, so it need not fit this one.
struct Chosen {
  Chosen(const Choice& choice, const Settings& settings, Reporter& reporter)
      : beside(choice.owner.empty() ? choice.file : choice.owner) {
    if (choice.file.extension() != ".lock") manifest = read_project(choice.file, reporter);
    lock = manifest ? lock_manifest(*manifest, {.check = choice.locked, .to_install = true}, settings, reporter).lock
                    : lock::read_lockfile(choice.file);
    if (!manifest) {
      manifest = owning_manifest(beside);
      // An environment's own copy has only the target that was installed.
      warn_of_faults(lock, choice.file, choice.owner.empty() ? manifest : std::nullopt, reporter);
    }
    lock.name = environment_name(choice.name.empty() ? lock.name : choice.name, beside);
    lock.targets = {lock::Target(named_target(lock, choice.target, reporter))};
  }

  fs::path beside;
  std::optional<manifest::Manifest> manifest;
  lock::Lockfile lock;
};

}  // namespace

void require_other_file(const fs::path& output, const Choice& choice) {
  for (const fs::path& project : {choice.file, choice.owner, fs::path("gpuenv.yaml"), fs::path("gpuenv.yml")}) {
    if (project.empty() || output.empty()) continue;
    const auto manifest = project.extension() == ".lock" ? owning_manifest(project) : std::nullopt;
    for (const fs::path& input : {project, lock::path_beside(project), manifest ? manifest->file : project}) {
      if (!os::is_same_file(output, input) || !fs::exists(project)) continue;
      throw Error(Failure::input, "-o would overwrite " + input.string() + ", which describes an environment")
          .with_hint("name another file");
    }
  }
}

Packed pack_project(const Choice& choice, const fs::path& output, const Settings& settings, Reporter& reporter) {
  Chosen chosen(choice, settings, reporter);
  lock::Target& target = chosen.lock.targets.front();
  for (const lock::Package& package : target.packages) {
    if (package.is_editable()) {
      throw Error(Failure::input, package.name + " is editable, so its files stay in its folder")
          .with_hint("drop the '-e' to pack it");
    }
    if (package.is_built() && target.host.platform != os::platform()) {
      throw Error(Failure::input, package.file + " has to be built on " + to_string(target.host.platform))
          .with_hint("pack it there");
    }
  }
  if (!is_linux(target.host.platform)) {
    throw Error(Failure::input, "gpuenv does not run on Windows, so a pack would be of no use")
        .with_hint("see 'gpuenv export'");
  }
  distribution::locate_projects(target, chosen.beside, settings.environment);
  distribution::DistributionDatabase database(database_options(settings), chosen.manifest ? &*chosen.manifest : nullptr,
                                              chosen.beside, reporter);
  const prefix::EntryOf entry_of = database.prepare(target);
  const fs::path file = output.empty() ? fs::path(chosen.lock.name + ".gpack") : output;
  reporter.note("Packing " + counted(target.packages.size(), "package"));
  os::sweep_staged(os::real_directory_of(file));
  return {file, interop::write_pack(file, chosen.lock, entry_of), target};
}

Strings export_formats() {
  Strings names;
  for (const auto& entry : writers()) names.push_back(entry.first);
  return names;
}

std::string export_project(const Choice& choice, const std::string& format, const Settings& settings,
                           Reporter& reporter) {
  const Chosen chosen(choice, settings, reporter);
  const lock::Target& target = chosen.lock.targets.front();
  distribution::DistributionDatabase database(database_options(settings), chosen.manifest ? &*chosen.manifest : nullptr,
                                              chosen.beside, reporter);
  std::string text = writers().at(format)(
      {chosen.lock.name, lock::path_beside(chosen.beside), target,
       [&](const std::string& source) { return fetch::redacted(database.sources().url(source)); },
       [&](const lock::Package& package) { return fetch::redacted(database.locate(package, target.host.platform)); },
       reporter});
  if (contains(text, "/***") || contains(text, "=***") || contains(text, "?***")) {
    reporter.warn("the export has *** in place of the tokens in its URLs");
  }
  return text;
}

}  // namespace gpuenv::workflow
