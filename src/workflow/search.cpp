#include "gpuenv/workflow/search.hpp"

#include <algorithm>

#include "gpuenv/distribution/database.hpp"
#include "gpuenv/workflow/plan.hpp"
#include "gpuenv/workflow/project.hpp"
#include "locked_machine.hpp"
#include "previous_lockfile.hpp"
#include "search_query.hpp"
#include "staleness.hpp"

namespace gpuenv::workflow {
namespace {

manifest::Manifest read_manifest(const SearchOptions& options, Reporter& reporter) {
  if (!options.file && (!options.target.empty() || options.environment != manifest::default_environment)) {
    throw Error(Failure::input, "--target and --env need a manifest, and there is no gpuenv.yaml here or above")
        .with_hint("name a file with -f");
  }
  if (!options.file) return manifest::parse_manifest(Value::map().set("pip", Value::list()), "");
  return manifest::in_environment(read_project(*options.file, reporter), options.environment);
}

std::optional<lock::Lockfile> fresh_lockfile(const manifest::Manifest& manifest, Reporter& reporter) {
  if (manifest.file.empty()) return std::nullopt;
  const fs::path file = lock::path_beside(manifest.file);
  PreviousLockfile previous = PreviousLockfile::read(file);
  if (!previous.lock || (!previous.has_conflicts && is_lock_of(*previous.lock, manifest))) {
    return std::move(previous.lock);
  }
  reporter.note(file.string() + " is stale, so its versions and its Python are left out");
  return std::nullopt;
}

std::vector<manifest::Target> choose_targets(const manifest::Manifest& manifest, const lock::Lockfile* lock,
                                             const SearchOptions& options, const Settings& settings,
                                             Reporter& reporter) {
  if (lock != nullptr && manifest.targets.empty() && options.target.empty() && !options.machine.any()) {
    return {{"", locked_machine(manifest, *lock, settings, reporter), manifest.requirements}};
  }
  std::vector<manifest::Target> targets;
  for (const TargetPlan& each : plan_manifest(manifest, options.target, options.machine, settings, reporter)) {
    const auto own = std::ranges::find(manifest.targets, each.target, &manifest::Target::name);
    targets.push_back(
        {each.target, each.host, own != manifest.targets.end() ? own->requirements : manifest.requirements});
  }
  return targets;
}

/// A machine that flags describe takes the solution of the first target.
std::optional<lock::Target> solution_of(const std::string& target, const std::string& environment,
                                        const lock::Lockfile& lock) {
  for (const lock::Target& locked : lock.targets) {
    if (locked.environment == environment && (target.empty() || locked.name == target)) return locked;
  }
  return std::nullopt;
}

void settle_python(resolve::SearchTarget& each, const SearchOptions& options) {
  std::optional<manifest::VersionSpec>& python = each.target.requirements.python;
  const lock::Package* locked =
      each.locked ? lock::find_package(each.locked->packages, lock::Ecosystem::conda, "python") : nullptr;
  const auto version = python::Version::parse(locked != nullptr ? locked->version : "");
  if (options.python) {
    python = {*options.python, {"the command line"}};
  } else if (version && !(python && python->range.text == locked->version)) {
    const std::string minor = NumericVersion::of(version->part(0), version->part(1)).str();
    if (!python || python->range.text != minor) python = {python::Range::parse(minor).value(), {"the lockfile"}};
  }
}

}  // namespace

Search search(const SearchOptions& options, const Settings& settings, Reporter& reporter) {
  const manifest::Manifest manifest = read_manifest(options, reporter);
  const std::optional<lock::Lockfile> lock = fresh_lockfile(manifest, reporter);
  Search search;
  for (manifest::Target& target : choose_targets(manifest, lock ? &*lock : nullptr, options, settings, reporter)) {
    auto locked = lock ? solution_of(target.name, options.environment, *lock) : std::nullopt;
    search.targets.push_back({std::move(target), std::move(locked)});
    settle_python(search.targets.back(), options);
  }
  search.query = read_query(options.package, options.conda, *manifest.recipes, search.targets);
  search.query.limit = options.limit;
  for (resolve::SearchTarget& each : search.targets) {
    if (search.query.name == "python") each.target.requirements.python.reset();
  }

  distribution::DistributionDatabase database(database_options(settings), &manifest, manifest.file, reporter);
  search.result = resolve::search(manifest, search.targets, search.query, database.metadata());
  return search;
}

}  // namespace gpuenv::workflow
