#include "order.hpp"

#include <algorithm>

#include "checking.hpp"
#include "finishing.hpp"
#include "gpuenv/distribution/local_projects.hpp"
#include "gpuenv/workflow/project.hpp"
#include "gpuenv/workflow/targets.hpp"
#include "lock_faults.hpp"
#include "owning_manifest.hpp"

namespace gpuenv::workflow {

Order::Order(const CreateOptions& options, const Settings& settings, Reporter& reporter)
    : options_(options),
      settings_(settings),
      reporter_(reporter),
      detection_(std::async(std::launch::async, [&] { return detect_as_required(options.verify, settings); })) {
  if (interop::Pack::is_one(options.file)) pack_.emplace(options.file);
  is_explicit_ = pack_ || options.file.extension() == ".lock";
  if (pack_) {
    lock_ = pack_->lock();
  } else if (is_explicit_ || options.frozen) {
    lock_ = lock::read_lockfile(lock::path_beside(options.file));
    manifest_ = owning_manifest(options.file);
  } else {
    manifest_ = read_project(options.file, reporter);
    follows_manifest_ = true;
  }
  name_ = environment_name(!options.name.empty() ? options.name
                           : follows_manifest_   ? manifest_->name
                                                 : lock_.name,
                           options.file);
}

void Order::settle(const std::optional<prefix::Generation>& replaced) {
  style_ = InstallStyle::of(replaced, settings_.environment);
  style_.copy = style_.copy || options_.copy;
  style_.compile = style_.compile || options_.compile;
  const MachineFlags& machine = options_.verify.machine;
  if (options_.verify.require_gpu) host_ = detection_.get();
  if (follows_manifest_) {
    const LockOptions options{
        .check = options_.locked, .dry_run = options_.dry_run, .machine = machine, .to_install = true};
    lock_ = lock_manifest(*manifest_, options, settings_, reporter_).lock;
  } else {
    warn_of_faults(lock_, pack_ ? options_.file : lock::path_beside(options_.file), manifest_, reporter_);
  }
  if (detection_.valid()) host_ = detection_.get();
  const nvidia::TargetHost facts =
      machine.any() ? machine.applied_to(host_.facts, *recipes_of(manifest_)) : host_.facts;
  lock::Target target = select_target(lock_, options_.target, facts);
  if (lock_.targets.size() > 1 || target.name != "default") reporter_.note("Using target '" + target.name + "'");
  if (!pack_) distribution::locate_projects(target, options_.file, settings_.environment);
  const bool has_directory = std::any_of(target.packages.begin(), target.packages.end(),
                                         [](const lock::Package& each) { return each.kind() == lock::Kind::path; });
  if (lock_.targets.size() == 1 && !has_directory && !pack_ && !options_.dry_run) {
    whole_text_ = os::try_read_file(lock::path_beside(options_.file)).value_or("");
  }
  lock_.targets.clear();
  lock_.targets.push_back(std::move(target));
}

bool Order::is_held_by(const prefix::Generation& generation) const {
  try {
    return ((!whole_text_.empty() && generation.has_lockfile(whole_text_)) || generation.holds(target())) &&
           !prefix::moved_from(generation.prefix) &&
           (!style_.copy || prefix::read_installation(generation.prefix).copied ||
            !prefix::has_hard_links(generation.prefix));
  } catch (const Error&) {
    return false;  // it is damaged, or was collected meanwhile
  }
}

void Order::catch_up(const prefix::Generation& generation) const {
  const prefix::Installation installation = prefix::read_installation(generation.prefix);
  if (options_.compile || (style_.compile && !installation.compiled)) {
    compile_bytecode(generation, target(), settings_, reporter_);
  }
  if (style_.copy && !installation.copied) remember(generation.prefix, &prefix::Installation::copied);
}

distribution::DistributionDatabase& Order::database() {
  if (!database_)
    database_.emplace(database_options(settings_), manifest_ ? &*manifest_ : nullptr, options_.file, reporter_);
  return *database_;
}

std::vector<lock::Package> Order::downloads() {
  if (pack_) return {};
  for (const lock::Package& package : target().packages) {
    if (options_.rebuild && !options_.dry_run) {
      database().store().drop_if_damaged(distribution::installed_entry(database().store(), package, target()));
    }
  }
  return database().missing(target());
}

prefix::EntryOf Order::prepare() {
  if (!pack_) return database().prepare(target());
  reporter_.note("Unpacking " + options_.file.string());
  return pack_->unpack(database().store());
}

void Order::install(const prefix::Generation& generation, const prefix::EntryOf& entry_of) const {
  install_target(generation, target(), entry_of, style_, settings_, reporter_);
}

std::optional<verify::Report> Order::verify(const prefix::Generation& generation) const {
  if (options_.no_verify) return std::nullopt;
  reporter_.note("Verifying");
  return run_checks(generation, target(), host_, options_.verify, *recipes_of(manifest_), settings_, reporter_);
}

}  // namespace gpuenv::workflow
