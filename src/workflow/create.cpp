#include "gpuenv/workflow/create.hpp"

#include <algorithm>

#include "gpuenv/base/worker_pool.hpp"
#include "gpuenv/distribution/local_projects.hpp"
#include "gpuenv/lock/lockfile_text.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/workflow/behind.hpp"
#include "gpuenv/workflow/lock.hpp"
#include "gpuenv/workflow/project.hpp"
#include "lockfile_warnings.hpp"
#include "package_sources.hpp"
#include "placement.hpp"
#include "stale_files.hpp"

namespace gpuenv::workflow {
namespace {

/// The contents of the file that `create` was given.
struct Input {
  std::optional<interop::Pack> pack;
  /// If there is a `lockfile`, the manifest gives only the sources' URLs and the team's recipes.
  std::optional<manifest::Manifest> manifest;
  std::optional<lock::Lockfile> lockfile;  // If this is set, it is installed as it is.
};

Input read_input(const CreateOptions& options, Reporter& reporter) {
  Input input;
  if (interop::Pack::is_one(options.file)) {
    input.lockfile = input.pack.emplace(options.file).lock();
  } else if (options.file.extension() == ".lock" || options.frozen) {
    input.lockfile = options.lockfile ? *options.lockfile : lock::read_lockfile(lock::path_beside(options.file));
    input.manifest = options.manifest ? options.manifest : owning_manifest(options.file);
  } else {
    input.manifest = read_project(options.file, reporter);
  }
  return input;
}

/// Moves the lockfile out of `input`, or else locks its manifest.
lock::Lockfile take_lockfile(Input& input, const CreateOptions& options, const Settings& settings, Reporter& reporter) {
  if (input.lockfile) {
    warn_of_inconsistencies(*input.lockfile, input.pack ? options.file : lock::path_beside(options.file),
                            input.manifest, reporter);
    return std::move(*input.lockfile);
  }
  const LockOptions locking{.check = options.locked,
                            .dry_run = options.dry_run,
                            .machine = options.verify.machine,
                            .to_install = true,
                            .keeps_machine = options.is_update};
  manifest::in_environment(input.manifest.value(), options.environment);  // A mistyped name is refused before solving.
  return lock_manifest(input.manifest.value(), locking, settings, reporter).lock;
}

/// Chooses the target that fits `machine`, and looks at its local projects as they are now.
install::InstallRequest request_for(lock::Lockfile lockfile, const nvidia::TargetHost& machine, const Input& input,
                                    const Placement& placement, const CreateOptions& options, const Settings& settings,
                                    Reporter& reporter) {
  const bool is_whole_file = lockfile.targets.size() == 1;
  lockfile = lock::in_environment(std::move(lockfile), options.environment);
  lock::Target target = target_to_install(lockfile, placement, options, machine, reporter);
  if (lockfile.targets.size() > 1 || target.name != "default") reporter.note("Using target '" + target.name + "'");
  if (!input.pack) distribution::locate_projects(target, options.file, settings.environment);

  install::InstallRequest request{.mode = options.rebuild ? install::Mode::rebuild : install::Mode::update,
                                  .home = settings.home,
                                  .name = placement.name,
                                  .owner = fs::weakly_canonical(fs::absolute(options.file)).string(),
                                  .link_mode = options.link_mode ? options.link_mode : settings.link_mode,
                                  .compile = options.compile,
                                  .membership = placement.membership};
  // Appending a component and removing it again strips any trailing slash or dot from the path.
  if (!options.prefix.empty()) {
    request.standalone = fs::weakly_canonical(fs::absolute(options.prefix) / "x").parent_path();
  }
  // The lockfile's text identifies the target only if it has no local project, whose files may have changed since, and
  // if the lockfile on disk has been brought up to date.
  const bool has_project = std::any_of(target.packages.begin(), target.packages.end(),
                                       [](const lock::Package& each) { return each.kind() == lock::Kind::path; });
  if (is_whole_file && !has_project && !input.pack && !options.dry_run && !options.lockfile) {
    request.lockfile_text = os::try_read_file(lock::path_beside(options.file)).value_or("");
  }
  request.lockfile = std::move(lockfile);
  request.lockfile.targets.clear();
  request.lockfile.targets.push_back(std::move(target));
  return request;
}

/// A rebuild is asked for when something is in doubt, and a standalone prefix is to depend on its lockfile alone.
VerifyOptions checking(const CreateOptions& options, const install::InstallPlan& plan) {
  VerifyOptions checks = options.verify;
  checks.remembering = plan.request.is_standalone() ? verify::Remembering::none
                       : options.rebuild            ? verify::Remembering::keep
                                                    : verify::Remembering::recall;
  checks.predecessor = plan.replaced;
  return checks;
}

}  // namespace

install::Outcome create(const CreateOptions& options, const Settings& settings, Reporter& reporter) {
  // The driver can take seconds to start, so it is asked while the files are read and the manifest is solved.
  WorkerPool pool(2);
  const auto host = pool.submit([&] { return detect_as_required(options.verify, settings); }).share();
  pool.add_each(1, [&](std::size_t /*index*/) { lock::read_lockfile_ahead(lock::path_beside(options.file)); });

  Input input = read_input(options, reporter);
  const Placement placement = place(options, input.lockfile ? input.lockfile->name : input.manifest.value().name,
                                    input.pack.has_value(), settings.home);
  if (!options.dry_run) clear_stale_files(settings, options.file);
  if (options.verify.require_gpu) static_cast<void>(host.get());  // Without a GPU, this throws before any solving.

  lock::Lockfile lockfile = take_lockfile(input, options, settings, reporter);
  const nvidia::TargetHost this_host = host.get().as_target();
  const MachineFlags& flags = options.verify.machine;
  const nvidia::TargetHost machine = flags.any() ? flags.applied_to(this_host, *recipes_of(input.manifest)) : this_host;
  install::InstallRequest request =
      request_for(std::move(lockfile), machine, input, placement, options, settings, reporter);

  const auto packages = package_source(options.file, input.pack, input.manifest, settings, reporter);
  install::InstallPlan plan = install::plan_install(std::move(request), *packages);
  if (options.dry_run) return install::preview(std::move(plan), reporter);
  if (!plan.existing && !options.link_mode && settings.link_mode_error) throw Error(*settings.link_mode_error);

  install::Context context{settings.environment, input.manifest ? input.manifest->recipes.get() : nullptr};
  context.accept = options.accept;
  if (!options.no_verify) {
    context.verify = [&](const prefix::Generation& generation, const install::InstallPlan& done) {
      return run_checks(generation, done.request.target(), host.get(), checking(options, done),
                        environment_in(input.manifest, options.environment), settings, reporter);
    };
  }
  install::Outcome outcome = install::execute(std::move(plan), *packages, context, reporter);
  // The comparison leaves its record, without which each `run` from a read-only home would have to repeat it.
  if (outcome.generation && options.prefix.empty()) lag_of(*outcome.generation, options.file);
  return outcome;
}

}  // namespace gpuenv::workflow
