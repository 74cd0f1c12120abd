#include "gpuenv/workflow/gc.hpp"

#include "gpuenv/os/disk.hpp"
#include "gpuenv/prefix/environments.hpp"
#include "gpuenv/store/collection.hpp"
#include "workbench.hpp"

namespace gpuenv::workflow {
namespace {

/// One run of `gc`. The order of its reads matters: a command gives up a claim or a lease only after it has made
/// what it needed part of a generation, or current.
class Collector {
 public:
  Collector(const GcOptions& options, const fs::path& home)
      : options_(options), home_(home), store_(store::Store::for_collection(home)), environments_(home) {}

  GcResult run() {
    if (options_.dry_run) {
      choose();
    } else {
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
    store_.forget_lost_builds();
    return result_;
  }

 private:
  /// Even this takes a little space, and so may have to free some first.
  void begin() {
    const auto announce = [&] {
      trash_.emplace(store_.scratch());
      collection_.emplace(home_);
    };
    try {
      announce();
    } catch (const std::exception&) {
      for (const fs::path& path : store_.debris()) os::remove_tree(path);
      os::remove_tree(home_ / "cache");
      announce();
    }
  }

  void choose() {
    kept_ = store_.claimed();
    for (const std::string& name : environments_.folder_names()) choose_generations(name);
    for (const fs::path& entry : store_.entries_beside(kept_)) {
      if (discard(entry)) result_.entries.push_back(entry.filename().string());
    }
    for (const fs::path& path : store_.debris()) discard(path);
  }

  void choose_generations(const std::string& name) {
    const std::vector<prefix::Environments::Folder> folders = environments_.folders(name);
    std::size_t to_keep = environments_.find(name) ? options_.keep : 0;
    for (const prefix::Environments::Folder& folder : folders) {
      const bool is_kept = folder.is_current || (folder.is_complete && to_keep > 0);
      if (is_kept && !folder.is_current) --to_keep;
      if (is_kept || folder.is_leased) {
        keep_entries_of(folder);
        if (!is_kept && folder.is_complete) result_.spared.push_back(folder.prefix.string());
        continue;
      }
      if (collection_) {
        collection_->require_in_force();
        prefix::retire(folder.prefix);
      }
      doomed_.push_back(folder.prefix);
      result_.generations.push_back(folder.prefix.string());
    }
  }

  void keep_entries_of(const prefix::Environments::Folder& folder) {
    try {
      const lock::Target target = prefix::Generation{.prefix = folder.prefix}.read_target();
      for (const lock::Package& package : target.packages) keep(package, target);
    } catch (const Error& error) {
      // An unfinished one has claims instead, and another command may have deleted this one meanwhile.
      if (!folder.is_complete || !prefix::is_complete(folder.prefix)) return;
      throw error.as(Failure::other)
          .with_hint("gc cannot tell what this generation needs; delete its environment first");
    }
  }

  void keep(const lock::Package& package, const lock::Target& target) {
    kept_.insert({package.entry().hex(), installed_entry(store_, package, target).hex()});
    for (const lock::Package& tool : package.build_with) keep(tool, target);
  }

  /// False when another process was first.
  bool discard(const fs::path& path) {
    if (!collection_) {
      doomed_.push_back(path);
      return true;
    }
    collection_->require_in_force();
    const fs::path aside = trash_.value().path() / std::to_string(doomed_.size());
    std::error_code problem;
    fs::rename(path, aside, problem);
    if (problem == std::errc::no_such_file_or_directory || problem == std::errc::cross_device_link) return false;
    if (problem) throw fs::filesystem_error("", path, problem);
    doomed_.push_back(aside);
    return true;
  }

  const GcOptions& options_;
  const fs::path home_;
  const store::Store store_;
  const prefix::Environments environments_;
  std::optional<os::ScopedFolder> trash_;
  std::optional<store::Collection> collection_;
  std::set<std::string> kept_;
  std::vector<fs::path> doomed_;
  GcResult result_;
};

}  // namespace

GcResult collect_garbage(const GcOptions& options, const Settings& settings) {
  if (!fs::exists(settings.home)) return {};
  GcResult result = Collector(options, settings.home).run();
  if (!options.dry_run) clear_debris(settings, {});
  return result;
}

void clear_debris(const Settings& settings, const fs::path& project) {
  store::Store(settings.home).sweep();
  prefix::Environments(settings.home).sweep();
  os::ScopedFolder::sweep(settings.home / "cache/files");
  for (const char* folder : {"cache", "logs", "notices"}) os::sweep_staged(settings.home / folder);
  if (!project.empty()) os::sweep_staged(fs::absolute(project).parent_path());
}

}  // namespace gpuenv::workflow
