#include "gpuenv/prefix/install.hpp"

#include <algorithm>
#include <deque>
#include <future>
#include <set>

#include <fmt/core.h>
#include "conda_install.hpp"
#include "cuda_home.hpp"
#include "executable_stacks.hpp"
#include "gpuenv/base/worker_pool.hpp"
#include "gpuenv/conda/match_spec.hpp"
#include "gpuenv/os/disk.hpp"
#include "gpuenv/os/system.hpp"
#include "gpuenv/prefix/digests.hpp"
#include "gpuenv/prefix/installation.hpp"
#include "libpython.hpp"
#include "post_link.hpp"
#include "python_support.hpp"
#include "wheel_install.hpp"

namespace gpuenv::prefix {
namespace {

/// Orders conda packages so that each follows its dependencies. A cycle is broken where the walk enters it.
class DependencyOrder {
 public:
  explicit DependencyOrder(const std::vector<lock::Package>& packages) : packages_(packages) {}

  void visit(const std::string& name) {
    const lock::Package* package = lock::find_package(packages_, lock::Ecosystem::conda, name);
    if (package == nullptr || !seen_.insert(name).second) return;
    for (const std::string& spec : package->depends) {
      if (const std::string needed = conda::spec_name(spec); name != "python" || needed != "pip") visit(needed);
    }
    order_.push_back(package);
  }

  [[nodiscard]] const std::vector<const lock::Package*>& packages() const { return order_; }

 private:
  const std::vector<lock::Package>& packages_;
  std::set<std::string> seen_;
  std::vector<const lock::Package*> order_;
};

/// Runs a step that installs files of `package`, and names the package in any error.
template <class Step>
void as_owner(Linker& linker, const lock::Package& package, Step step) {
  os::check_interrupt();
  linker.set_owner(package.file);
  try {
    step();
  } catch (const Error& error) {
    throw error.within("cannot install " + package.file)
        .as(error.failure() == Failure::input ? Failure::download : error.failure());
  }
}

/// Reads the metadata of the next few packages on other threads while the current one is linked.
void install_conda_packages(Linker& linker, const std::vector<const lock::Package*>& packages, const EntryOf& entry_of,
                            const std::optional<PythonLayout>& python) {
  constexpr std::size_t lead = 8;
  WorkerPool pool(lead);
  std::deque<std::future<CondaPlan>> plans;
  auto next = packages.begin();
  for (const lock::Package* package : packages) {
    for (; next != packages.end() && plans.size() < lead; ++next) {
      plans.push_back(pool.submit([&, later = *next, entry = entry_of(**next)]() mutable {
        return plan_conda_package(linker.root(), *later, std::move(entry), python);
      }));
    }
    as_owner(linker, *package, [&] { install_conda_package(linker, *package, plans.front().get()); });
    plans.pop_front();
  }
}

/// Checks for free disk space in advance when the files must be copied, since they then take their full size.
void require_room_for_copies(const fs::path& prefix, const lock::Target& target, const EntryOf& entry_of,
                             LinkMode link_mode) {
  if (target.packages.empty()) return;
  if (link_mode != LinkMode::copy && !os::on_different_filesystems(prefix, entry_of(target.packages.front()).root)) {
    return;
  }
  std::uint64_t bytes = 0;
  for (const lock::Package& package : target.packages) {
    if (package.kind() == lock::Kind::archive) continue;  // Only parts of an archive are installed.
    for (const archive::Member& member : entry_of(package).members) bytes += member.size;
  }
  os::require_room(prefix, bytes, "copying the environment's files");
}

/// Other files, such as TensorFlow's deepest headers, are seldom opened.
void warn_of_long_paths(Linker& linker, Reporter& reporter) {
  if (is_linux(os::platform())) return;
  Strings paths;
  for (const auto& [path, file] : linker.files()) {
    const bool is_code = path.ends_with(".py") || Layout::native().loader().is_shared_library(path);
    if (is_code && os::is_too_long_for_others(linker.root().native() + '/' + std::string(path))) {
      paths.emplace_back(path);
    }
  }
  if (paths.empty()) return;
  reporter.warn(fmt::format(
      "Windows keeps Python from opening {} with a path of 260 characters or more, such as {}; set GPUENV_HOME to a "
      "shorter path, or have an administrator turn on LongPathsEnabled",
      counted(paths.size(), "file"), paths.front()));
}

}  // namespace

void install(const fs::path& prefix, const lock::Target& target, const EntryOf& entry_of, LinkMode link_mode,
             const os::Environment& environment, Reporter& reporter) {
  require_room_for_copies(prefix, target, entry_of, link_mode);
  Linker linker(prefix, link_mode);
  const auto python = PythonLayout::of(target.packages);
  const std::vector<const lock::Package*> order = in_dependency_order(target.packages);

  // Packages spell these in other ways too, and on Windows the first spelling stays.
  if (python && !is_linux(os::platform())) {
    for (const std::string& path : Strings{python->site_packages, Layout::native().scripts, Layout::native().lib}) {
      linker.make_directory(path);
    }
  }
  install_conda_packages(linker, order, entry_of, python);
  run_post_link_scripts(linker, order, environment, reporter);
  for (const lock::Package& package : target.packages) {
    if (!package.is_python()) continue;
    if (!python) throw Error(Failure::input, "the lockfile has " + package.file + ", but no Python");
    as_owner(linker, package, [&] { install_wheel(linker, package, entry_of(package), *python); });
  }

  linker.settle();
  linker.set_owner(own_files);
  // conda appends to its history, so that file is not listed in the file manifest.
  os::write_file(prefix / linker.make_directory("conda-meta") / "history", "");
  if (is_linux(os::platform())) {
    clear_executable_stacks(linker, target);
    link_libpython(linker, target);
  }
  make_cuda_home(linker, target, entry_of);
  linker.settle();
  if (python) add_startup_hook(linker, target, *python);
  if (python) add_lease_hook(linker, *python);
  add_pip_guard(linker, target);
  linker.settle();
  for (const std::string& clash : linker.clashes()) reporter.warn(clash);
  warn_of_long_paths(linker, reporter);
  write_installation(prefix, {prefix, link_mode == LinkMode::copy});
  write_file_manifest(prefix, linker.files());
  note_digests(prefix, linker.own_work());
  note_aliases(prefix, linker.aliases());
}

std::vector<const lock::Package*> in_dependency_order(const std::vector<lock::Package>& packages) {
  DependencyOrder order(packages);
  for (const lock::Package& package : packages) order.visit(package.name);
  return order.packages();
}

std::vector<lock::Package> python_closure(const std::vector<lock::Package>& packages) {
  DependencyOrder order(packages);
  order.visit("python");
  std::vector<lock::Package> closure;
  for (const lock::Package* package : order.packages()) closure.push_back(*package);
  lock::sort_packages(closure);
  return closure;
}

void require_usable_path(const fs::path& directory) {
  const std::string& path = directory.native();
  // Search paths cannot hold the separators, and packages paste the path into quoted strings and batch files.
  const std::string_view forbidden = is_linux(os::platform()) ? ": ; ' \" \\ $ `" : "; \" %";
  if (std::ranges::any_of(path, [&](char c) { return is_control(c) || (c != ' ' && contains(forbidden, {&c, 1})); })) {
    throw Error(Failure::input, "environments cannot live under " + path)
        .with_hint(fmt::format("set GPUENV_HOME to a path without any of {}", forbidden));
  }
}

}  // namespace gpuenv::prefix
