#include "gpuenv/workflow/create.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "checking.hpp"
#include "gpuenv/activate/activate.hpp"
#include "gpuenv/prefix/install.hpp"
#include "gpuenv/workflow/gc.hpp"
#include "gpuenv/workflow/lock.hpp"
#include "gpuenv/workflow/targets.hpp"
#include "notices.hpp"
#include "workbench.hpp"

namespace gpuenv::workflow {
namespace {

using Action = CreateResult::Action;

/// A manifest and its lock are one project.
bool same_project(const fs::path& a, const fs::path& b) {
  return lock::path_beside(a) == lock::path_beside(b);
}

/// One run of `create`, as its steps.
class Creation {
 public:
  Creation(const CreateOptions& options, const Settings& settings, Reporter& reporter)
      : options_(options), settings_(settings), reporter_(reporter), environments_(settings.home) {}

  CreateResult run() {
    auto detection = std::async(std::launch::async, [this] { return detect_as_required(options_.verify, settings_); });
    read_project();
    if (!options_.dry_run) clear_debris(settings_, options_.file);
    if (options_.verify.require_gpu) host_ = detection.get();
    if (manifest_) {
      lock_ = lock_manifest(*manifest_,
                            {.check = options_.locked, .dry_run = options_.dry_run, .machine = options_.verify.machine},
                            settings_, reporter_)
                  .lock;
    }
    if (detection.valid()) host_ = detection.get();
    choose_target();
    if (auto existing = options_.rebuild ? std::nullopt : find_same_generation()) {
      reuse(*existing);
    } else {
      make_generation();
    }
    return std::move(result_);
  }

 private:
  void read_project() {
    const bool given_lock = options_.file.extension() == ".lock";
    if (given_lock || options_.frozen) {
      lock_ = lock::read_lock(lock::path_beside(options_.file));
    } else {
      manifest_ = manifest::read_manifest(options_.file);
    }
    result_.name = environment_name(!options_.name.empty() ? options_.name
                                    : manifest_            ? manifest_->name
                                                           : lock_.name,
                                    options_.file);
    owner_ = fs::weakly_canonical(fs::absolute(options_.file)).string();
    current_ = environments_.find(result_.name);
    if (current_ && !given_lock && options_.name.empty()) require_owner(*current_, options_.file);
  }

  void choose_target() {
    const MachineFlags& machine = options_.verify.machine;
    const gpu::HostFacts facts =
        machine.any() ? machine.applied_to(host_.facts, recipe::Book::built_in()) : host_.facts;
    result_.target = select_target(lock_, options_.target, facts);
    if (lock_.targets.size() > 1 || result_.target.name != "default") {
      reporter_.note("Using target '" + result_.target.name + "'");
    }
    look_at_folders(result_.target, options_.file, settings_.environment);
    if (lock_.targets.size() == 1 && !options_.dry_run) {
      sole_target_text_ = os::try_read_file(lock::path_beside(options_.file)).value_or("");
    }
    lock_.targets = {result_.target};
  }

  /// The newest, since an older one with the same content was given up by a rebuild.
  [[nodiscard]] std::optional<prefix::Generation> find_same_generation() const {
    const std::vector<prefix::Generation> all = environments_.generations(result_.name);
    const auto found =
        std::find_if(all.rbegin(), all.rend(), [&](const prefix::Generation& each) { return can_serve(each); });
    return found != all.rend() ? std::optional(*found) : std::nullopt;
  }

  [[nodiscard]] bool can_serve(const prefix::Generation& generation) const {
    const auto& packages = result_.target.packages;
    // A lock says all, unless a folder's files count too.
    const bool has_folder = std::any_of(packages.begin(), packages.end(),
                                        [](const lock::Package& each) { return each.kind == lock::Kind::path; });
    try {
      const bool is_copy = !has_folder && !sole_target_text_.empty() && generation.has_lock(sole_target_text_);
      if (!is_copy && !generation.holds(result_.target)) return false;
    } catch (const Error& error) {
      if (error.failure() == Failure::interrupted) throw;
      return false;  // it is damaged, or was collected meanwhile
    }
    return options_.dry_run || prefix::hold(generation, os::ProcessId::self());
  }

  void reuse(prefix::Generation generation) {
    // Without a current one, an earlier run was killed just before it switched.
    if (current_) result_.action = generation.prefix == current_->prefix ? Action::unchanged : Action::restored;
    if (result_.action == Action::restored) look_at_what_is_replaced();
    if (!options_.dry_run && !passes_verification(generation)) return;
    if (!same_project(generation.owner, owner_)) generation.owner = owner_;
    if (!options_.dry_run) prefix::make_current(generation);
    prefix::drop_lease(generation.prefix, os::ProcessId::self());
    result_.generation = std::move(generation);
  }

  void make_generation() {
    const lock::Target& target = result_.target;
    Workbench bench(settings_, manifest_ ? &*manifest_ : nullptr, options_.file, reporter_);
    if (options_.rebuild && !options_.dry_run) drop_damaged_entries(bench.store());
    result_.downloads = bench.missing(target);
    look_at_what_is_replaced();
    if (options_.dry_run) return;

    const prefix::EntryOf entry_of = bench.prepare(target);
    prefix::NewGeneration generation = environments_.begin(result_.name, owner_, lock_);
    reporter_.note("Installing " + counted(target.packages.size(), "package"));
    prefix::install(generation.get().prefix, target, entry_of,
                    without_secrets(activate::deactivated(settings_.environment)), reporter_);
    if (!passes_verification(generation.get())) return;
    generation.commit();
    show_licences(generation.get(), target, settings_.home, reporter_);
    result_.generation = generation.get();
  }

  void drop_damaged_entries(const store::Store& store) const {
    for (const lock::Package& package : result_.target.packages) {
      store.drop_if_damaged(installed_entry(store, package, result_.target));
    }
  }

  void look_at_what_is_replaced() {
    if (!current_) return;
    try {
      result_.before = current_->read_target().packages;
    } catch (const Error&) {
      return;  // a damaged generation must not stand in the way of its replacement
    }
    warn_of_added(*current_, reporter_);
  }

  bool passes_verification(const prefix::Generation& generation) {
    if (options_.no_verify) return true;
    reporter_.note("Verifying");
    result_.report = run_checks(generation, result_.target, host_, options_.verify, settings_, reporter_);
    if (!result_.report->ok()) result_.action = Action::rejected;
    return result_.action != Action::rejected;
  }

  const CreateOptions& options_;
  const Settings& settings_;
  Reporter& reporter_;
  const prefix::Environments environments_;
  std::optional<manifest::Manifest> manifest_;
  lock::Lock lock_;
  std::string sole_target_text_;  // of the lock's file, if that has one target
  std::string owner_;
  std::optional<prefix::Generation> current_;
  gpu::DetectedHost host_;
  CreateResult result_;
};

}  // namespace

void require_owner(const prefix::Generation& generation, const fs::path& file) {
  if (same_project(generation.owner, fs::weakly_canonical(fs::absolute(file)))) return;
  throw Error(Failure::input, fmt::format("the environment '{}' belongs to {}", generation.name, generation.owner))
      .with_hint(fmt::format("give this project another 'name:', or take the name over with 'gpuenv create -n {}'",
                             generation.name));
}

std::string environment_name(const std::string& given, const fs::path& file) {
  if (manifest::is_valid_name(given)) return given;
  if (!given.empty()) throw Error(Failure::input, "'" + given + "' is not a valid name").with_hint(manifest::name_rule);
  std::string name = fs::weakly_canonical(fs::absolute(file)).parent_path().filename().string();
  for (char& c : name) c = is_word({&c, 1}, "._") ? c : '-';
  name.erase(0, name.find_first_not_of("._-"));
  if (!manifest::is_valid_name(name)) {
    throw Error(Failure::input, "the folder's name cannot name the environment")
        .at({file.string()})
        .with_hint("add a 'name:' line");
  }
  return name;
}

CreateResult create(const CreateOptions& options, const Settings& settings, Reporter& reporter) {
  return Creation(options, settings, reporter).run();
}

}  // namespace gpuenv::workflow
