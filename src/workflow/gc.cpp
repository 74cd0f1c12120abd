#include "gpuenv/workflow/gc.hpp"

#include "gpuenv/distribution/database.hpp"
#include "gpuenv/os/disk.hpp"
#include "gpuenv/prefix/environments.hpp"
#include "gpuenv/prefix/leases.hpp"
#include "gpuenv/prefix/user_changes.hpp"
#include "gpuenv/store/collection.hpp"
#include "stale_files.hpp"

namespace gpuenv::workflow {
namespace {

using Directory = prefix::Environments::Directory;

/// Carries out one run of `gc`. The order of its reads matters: it reads claims before generations, and leases before
/// the symlink to the current generation. A command gives up its claim on a store entry only once a generation lists
/// that entry, and its lease on a generation only once that is current, so `gc` always sees one of the two.
class Collector {
 public:
  Collector(const GcOptions& options, const fs::path& home)
      : options_(options), home_(home), store_(store::Store::for_collection(home)), environments_(home) {}

  GcResult run() {
    if (options_.dry_run) {
      choose();
    } else {
      choose_in_advance();
      begin();
      choose();
      collection_.reset();
    }
    result_.freed = os::reclaimable_bytes(doomed_);
    if (options_.dry_run) return result_;
    for (const fs::path& path : doomed_) {
      os::check_interrupt();
      os::remove_tree(path);
    }
    for (const std::string& name : dropped_) {
      if (!environments_.find(name)) static_cast<void>(environments_.remove(name, false));
    }
    store_.forget_lost_builds();
    for (const std::string& name : environments_.directory_names()) environments_.forget_ended_leases(name);
    return result_;
  }

 private:
  /// Announces the collection to other commands. That takes a little space, so on a full disk it frees some first.
  void begin() {
    const auto announce = [&] {
      trash_.emplace(store_.scratch());
      collection_.emplace(home_);
    };
    try {
      announce();
    } catch (const std::exception&) {
      for (const fs::path& path : store_.stale_files()) os::remove_tree(path);
      for (const char* directory : {"cache", "cache/files"}) {
        for (const fs::path& file : os::list_if_readable(home_ / directory)) {
          if (os::is_digest_file(file)) os::remove_tree(file);
        }
      }
      announce();
    }
  }

  /// Looks for users' files before the collection is announced. That reads every directory of a prefix, and other
  /// commands should not have to wait for it.
  void choose_in_advance() {
    const GcOptions dry_run{options_.keep, true, options_.force};
    Collector collector(dry_run, home_);
    collector.choose_all_generations();
    user_changes_ = std::move(collector.user_changes_);
  }

  /// Chooses the generations, store entries and stale files to remove, and lists them in `doomed_`. Unless this is a
  /// dry run, it also moves them aside, so that the slow deletion can happen after the collection has ended.
  void choose() {
    note_if_unreadable([&] { kept_ = store_.claimed(); });
    choose_all_generations();
    for (const fs::path& entry : result_.unreadable.empty() ? store_.entries_beside(kept_) : std::vector<fs::path>()) {
      if (discard(entry)) result_.entries.push_back(entry.filename().string());
    }
    for (const fs::path& path : store_.stale_files()) discard(path);
  }

  /// Runs a step and notes a failure to read, since whatever cannot be read may need any store entry.
  template <class Step>
  void note_if_unreadable(Step step) {
    try {
      step();
    } catch (const Error& error) {
      if (collection_) collection_->require_in_force();
      os::check_interrupt();
      result_.unreadable.emplace_back(error.what());
    } catch (const fs::filesystem_error& problem) {
      result_.unreadable.push_back("cannot read " + problem.path1().string() + ": " + problem.code().message());
    }
  }

  void choose_all_generations() {
    for (const std::string& name : environments_.directory_names()) {
      note_if_unreadable([&] { choose_generations(name); });
    }
  }

  void choose_generations(const std::string& name) {
    const std::vector<Directory> directories = environments_.directories(name);
    const std::optional<prefix::Generation> current = environments_.find(name);
    // An environment that `run` has cached is made again when it is wanted, so it is kept only while it is in use.
    const bool is_dropped = current && current->membership.is_cached &&
                            !prefix::Usage(current->prefix.parent_path()).is_in_use(current->prefix);
    if (is_dropped) dropped_.push_back(name);
    std::size_t to_keep = current && !is_dropped ? options_.keep : 0;
    for (const Directory& directory : directories) {
      const bool is_kept = (directory.is_current && !is_dropped) || (directory.is_complete && to_keep > 0);
      if (is_kept && !directory.is_current) --to_keep;
      if (is_kept || is_spared(directory) || !discard_generation(directory.prefix)) {
        note_if_unreadable([&] { keep_entries_of(directory); });
      }
    }
  }

  /// Tells whether an old generation must stay, because it is in use or holds a user's files, and records the reason.
  bool is_spared(const Directory& directory) {
    const std::string& prefix = directory.prefix.native();
    if (directory.is_in_use && prefix::was_handed_over(prefix)) result_.spared.in_use.push_back(prefix);
    if (directory.is_in_use) return true;
    if (options_.force || !prefix::was_handed_over(prefix)) return false;
    if (!user_changes_.contains(prefix)) user_changes_[prefix] = prefix::user_changes(prefix);
    if (user_changes_[prefix].empty()) return false;
    result_.spared.changed[prefix] = user_changes_[prefix];
    return true;
  }

  bool discard_generation(const fs::path& prefix) {
    if (collection_) collection_->require_in_force();
    const std::optional<fs::path> files = collection_ ? prefix::set_aside(prefix) : prefix;
    if (!files) return false;
    doomed_.push_back(*files);
    result_.generations.push_back(prefix.string());
    return true;
  }

  /// Marks the store entries that a remaining generation was made from, so that they are not removed.
  void keep_entries_of(const Directory& directory) {
    try {
      const lock::Target target = prefix::Generation{.prefix = directory.prefix}.read_target();
      for (const lock::Package& package : target.packages) keep(package, target);
    } catch (const Error& error) {
      // An unfinished generation's entries are claimed instead, and a complete one may have been deleted meanwhile.
      if (directory.is_complete && prefix::is_complete(directory.prefix)) throw error.within(directory.prefix.string());
    }
  }

  void keep(const lock::Package& package, const lock::Target& target) {
    // Earlier releases kept a copy of a project's whole directory, which nothing reads any more.
    if (package.kind() != lock::Kind::path) kept_.insert(package.entry().hex());
    if (const Sha256 entry = distribution::installed_entry(store_, package, target); entry != package.entry()) {
      kept_.insert(entry.hex());
    }
    for (const lock::Package& tool : package.build.with) keep(tool, target);
  }

  /// Moves a path into the trash. Returns false if another process was first, or if only another user can remove it.
  bool discard(const fs::path& path) {
    if (!collection_) {
      doomed_.push_back(path);
      return true;
    }
    collection_->require_in_force();
    const fs::path aside = trash_.value().path() / std::to_string(doomed_.size());
    std::error_code problem;
    fs::rename(path, aside, problem);
    if (problem == std::errc::no_such_file_or_directory || problem == std::errc::cross_device_link ||
        problem == std::errc::permission_denied || problem == std::errc::operation_not_permitted) {
      return false;
    }
    if (problem) throw fs::filesystem_error("", path, problem);
    doomed_.push_back(aside);
    return true;
  }

  const GcOptions& options_;
  const fs::path home_;
  const store::Store store_;
  const prefix::Environments environments_;
  std::optional<os::ScopedDirectory> trash_;
  std::optional<store::Collection> collection_;
  std::set<std::string> kept_;
  std::map<std::string, Strings> user_changes_;  // The keys are prefixes.
  std::vector<fs::path> doomed_;
  Strings dropped_;  // These environments lose their current generation too.
  GcResult result_;
};

}  // namespace

GcResult collect_garbage(const GcOptions& options, const Settings& settings) {
  if (!fs::exists(settings.home)) return {};
  GcResult result = Collector(options, settings.home).run();
  if (!options.dry_run) clear_stale_files(settings, {});
  return result;
}

}  // namespace gpuenv::workflow
