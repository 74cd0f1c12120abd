#include "order.hpp"

#include <algorithm>

#include "checking.hpp"
#include "finishing.hpp"
#include "gpuenv/activate/activate.hpp"
#include "gpuenv/workflow/project.hpp"
#include "gpuenv/workflow/targets.hpp"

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
    lock_ = lock::read_lock(lock::path_beside(options.file));
  } else {
    manifest_ = read_project(options.file, reporter);
  }
  name_ = environment_name(!options.name.empty() ? options.name
                           : manifest_           ? manifest_->name
                                                 : lock_.name,
                           options.file);
}

void Order::settle() {
  const MachineFlags& machine = options_.verify.machine;
  if (options_.verify.require_gpu) host_ = detection_.get();
  if (manifest_) {
    lock_ = lock_manifest(*manifest_, {.check = options_.locked, .dry_run = options_.dry_run, .machine = machine},
                          settings_, reporter_)
                .lock;
  }
  if (detection_.valid()) host_ = detection_.get();
  const gpu::HostFacts facts = machine.any() ? machine.applied_to(host_.facts, recipe::Book::built_in()) : host_.facts;
  lock::Target target = select_target(lock_, options_.target, facts);
  if (lock_.targets.size() > 1 || target.name != "default") reporter_.note("Using target '" + target.name + "'");
  if (!pack_) look_at_folders(target, options_.file, settings_.environment);
  const bool has_folder = std::any_of(target.packages.begin(), target.packages.end(),
                                      [](const lock::Package& each) { return each.kind == lock::Kind::path; });
  if (lock_.targets.size() == 1 && !has_folder && !pack_ && !options_.dry_run) {
    whole_text_ = os::try_read_file(lock::path_beside(options_.file)).value_or("");
  }
  lock_.targets.clear();
  lock_.targets.push_back(std::move(target));
}

bool Order::is_held_by(const prefix::Generation& generation) const {
  try {
    return (!whole_text_.empty() && generation.has_lock(whole_text_)) || generation.holds(target());
  } catch (const Error&) {
    return false;  // it is damaged, or was collected meanwhile
  }
}

Workbench& Order::bench() {
  if (!bench_) bench_.emplace(settings_, manifest_ ? &*manifest_ : nullptr, options_.file, reporter_);
  return *bench_;
}

std::vector<lock::Package> Order::downloads() {
  if (pack_) return {};
  for (const lock::Package& package : target().packages) {
    if (options_.rebuild && !options_.dry_run) {
      bench().store().drop_if_damaged(installed_entry(bench().store(), package, target()));
    }
  }
  return bench().missing(target());
}

prefix::EntryOf Order::prepare() {
  if (!pack_) return bench().prepare(target());
  reporter_.note("Unpacking " + options_.file.string());
  return pack_->unpack(bench().store());
}

void Order::install(const prefix::Generation& generation, const prefix::EntryOf& entry_of) const {
  reporter_.note("Installing " + counted(target().packages.size(), "package"));
  os::Environment environment = without_secrets(activate::deactivated(settings_.environment));
  if (options_.copy) environment["GPUENV_LINK"] = "copy";
  prefix::install(generation.prefix, target(), entry_of, environment, reporter_);
  if (options_.compile) compile_bytecode(generation, target(), settings_, reporter_);
}

std::optional<verify::Report> Order::verify(const prefix::Generation& generation) const {
  if (options_.no_verify) return std::nullopt;
  reporter_.note("Verifying");
  return run_checks(generation, target(), host_, options_.verify, settings_, reporter_);
}

}  // namespace gpuenv::workflow
