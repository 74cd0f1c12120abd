#include "gpuenv/workflow/create.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "checking.hpp"
#include "finishing.hpp"
#include "gpuenv/install/notices.hpp"
#include "gpuenv/os/disk.hpp"
#include "gpuenv/os/umask.hpp"
#include "gpuenv/workflow/gc.hpp"
#include "order.hpp"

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
      : options_(options),
        settings_(settings),
        reporter_(reporter),
        environments_(settings.home),
        order_(options, settings, reporter) {}

  CreateResult run() {
    result_.name = order_.name();
    owner_ = fs::weakly_canonical(fs::absolute(options_.file)).string();
    if (options_.prefix.empty()) current_ = environments_.find(result_.name);
    if (current_ && !order_.is_explicit() && options_.name.empty()) require_owner(*current_, options_.file);
    if (!options_.dry_run) clear_stale_files(settings_, options_.file);
    order_.settle(current_);
    result_.target = order_.target();
    if (!options_.prefix.empty()) {
      fill_own_prefix();
    } else if (auto existing = options_.rebuild ? std::nullopt : find_same_generation()) {
      reuse(*existing);
    } else {
      make_generation();
    }
    return std::move(result_);
  }

 private:
  /// The newest, since an older one with the same content was given up by a rebuild.
  [[nodiscard]] std::optional<prefix::Generation> find_same_generation() const {
    const std::vector<prefix::Generation> all = environments_.generations(result_.name);
    const auto found = std::find_if(all.rbegin(), all.rend(), [&](const prefix::Generation& each) {
      return order_.is_held_by(each) && (options_.dry_run || prefix::hold(each, os::ProcessId::self()));
    });
    return found != all.rend() ? std::optional(*found) : std::nullopt;
  }

  void reuse(prefix::Generation generation) {
    current_ = environments_.find(result_.name);  // another `create` may have switched meanwhile
    // Without a current one, an earlier run was killed just before it switched.
    if (current_) result_.action = generation.prefix == current_->prefix ? Action::unchanged : Action::restored;
    if (result_.action == Action::restored) look_at_what_is_replaced();
    if (!same_project(generation.owner, owner_)) generation.owner = owner_;
    if (!options_.dry_run) {
      order_.catch_up(generation);
      if (!passes_verification(generation)) return;
      prefix::make_current(generation);
      write_interpreter(generation, result_.target, settings_);
      prefix::drop_lease(generation.prefix, os::ProcessId::self());
    }
    result_.generation = std::move(generation);
  }

  void make_generation() {
    result_.downloads = order_.downloads();
    look_at_what_is_replaced();
    if (options_.dry_run) return;

    const prefix::EntryOf entry_of = order_.prepare();
    const auto turn = options_.rebuild ? nullptr : await_identical_create();
    const std::optional<prefix::Generation> now = environments_.find(result_.name);
    if (now && is_by_a_rival(*now) && prefix::hold(*now, os::ProcessId::self())) return reuse(*now);
    prefix::NewGeneration generation = environments_.begin(result_.name, owner_, order_.lock());
    order_.install(generation.get(), entry_of);
    if (!passes_verification(generation.get())) return;
    result_.generation = generation.commit([&](const prefix::Generation& other) { return is_by_a_rival(other); });
    if (result_.generation->prefix != generation.get().prefix) result_.action = Action::unchanged;
    write_interpreter(*result_.generation, result_.target, settings_);
    install::show_licences(*result_.generation, result_.target, settings_.home, reporter_);
  }

  /// Whether another `create` has done, since this one began, what this one is about to do.
  [[nodiscard]] bool is_by_a_rival(const prefix::Generation& now) const {
    return !options_.rebuild && (!current_ || now.prefix != current_->prefix) && order_.is_held_by(now);
  }

  /// This only saves work. Where there are no file locks, each `create` installs, and all but the first discard theirs.
  [[nodiscard]] std::unique_ptr<os::AdvisoryLocks> await_identical_create() const {
    constexpr std::chrono::minutes patience{10};  // the other one may have been suspended
    auto locks = std::make_unique<os::AdvisoryLocks>(settings_.home / "creating.lock");
    const std::uint32_t number =
        os::AdvisoryLocks::number_for(Sha256::of(result_.name + lock::format_lockfile(order_.lock())));
    if (locks->try_take(number)) return locks;
    reporter_.note("Waiting for another gpuenv, which is installing the same into " + result_.name);
    const auto began = std::chrono::steady_clock::now();
    while (!locks->try_take(number) && std::chrono::steady_clock::now() - began < patience) {
      os::check_interrupt();
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    return locks;
  }

  void fill_own_prefix() {
    prefix::Generation place = prefix::generation_for(result_.name, owner_, result_.target);
    place.prefix = fs::weakly_canonical(fs::absolute(options_.prefix) / "x").parent_path();
    if (StandalonePrefix::is_finished(place.prefix) && order_.is_held_by(place)) {
      result_.action = Action::unchanged;
      if (const os::OwnUmask umask; !options_.dry_run) order_.catch_up(place);
      if (options_.dry_run || passes_verification(place)) result_.generation = place;
      return;
    }
    result_.downloads = order_.downloads();
    if (options_.dry_run) return;
    StandalonePrefix directory(place, order_.lock());
    const prefix::EntryOf entry_of = order_.prepare();
    {
      const os::OwnUmask umask;
      order_.install(place, entry_of);
    }
    if (!passes_verification(place)) return;
    directory.finish(reporter_);
    install::show_licences(place, result_.target, settings_.home, reporter_);
    result_.generation = place;
  }

  void look_at_what_is_replaced() {
    if (!current_) return;
    try {
      result_.before = current_->read_target().packages;
    } catch (const Error&) {
      return;  // a damaged generation must not stand in the way of its replacement
    }
    warn_of_user_changes(*current_, reporter_);
  }

  bool passes_verification(const prefix::Generation& generation) {
    result_.report = order_.verify(generation);
    if (result_.report && !result_.report->ok()) result_.action = Action::rejected;
    return result_.action != Action::rejected;
  }

  const CreateOptions& options_;
  const Settings& settings_;
  Reporter& reporter_;
  const prefix::Environments environments_;
  Order order_;
  std::string owner_;
  std::optional<prefix::Generation> current_;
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
