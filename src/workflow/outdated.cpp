#include "gpuenv/workflow/outdated.hpp"

#include <algorithm>
#include <set>

#include "gpuenv/distribution/database.hpp"
#include "gpuenv/workflow/lock.hpp"
#include "gpuenv/workflow/project.hpp"
#include "locked_machine.hpp"

namespace gpuenv::workflow {
namespace {

std::vector<const lock::Target*> chosen_targets(const lock::Lockfile& lock, const OutdatedOptions& options) {
  std::vector<const lock::Target*> chosen;
  Strings names;
  for (const lock::Target& target : lock.targets) {
    if (!options.environment.empty() && target.environment != options.environment) continue;
    if (options.target.empty() || target.name == options.target) chosen.push_back(&target);
    if (!contains(names, target.name)) names.push_back(target.name);
  }
  if (!chosen.empty()) return chosen;
  throw Error(Failure::input, "the lockfile has no target '" + options.target + "'")
      .with_hint(nearest_or_all(options.target, names, "targets"));
}

bool stands_for(const std::string& typed, const lock::Target& target, const lock::Package& package,
                const recipe::RecipeIndex& recipes) {
  const std::string name = python::normalize_name(typed);
  const recipe::Recipe* framework = recipes.framework(typed);
  const lock::Part* part = target.part(framework != nullptr ? framework->name : name);
  return python::normalize_name(package.name) == name || (part != nullptr && contains(part->packages, package.name));
}

std::set<const lock::Package*> chosen_packages(const std::vector<const lock::Target*>& targets, const Strings& asked,
                                               const recipe::RecipeIndex& recipes) {
  std::set<const lock::Package*> chosen;
  Strings all;
  Strings found;
  for (const lock::Target* target : targets) {
    for (const lock::Package& package : target->packages) {
      all.push_back(package.name);
      const std::size_t before = found.size();
      std::ranges::copy_if(asked, std::back_inserter(found),
                           [&](const std::string& typed) { return stands_for(typed, *target, package, recipes); });
      if (asked.empty() || found.size() > before) chosen.insert(&package);
    }
  }
  for (const std::string& typed : asked) {
    if (contains(found, typed)) continue;
    throw Error(Failure::input, "the lockfile has no package '" + typed + "'").with_hint(did_you_mean(typed, all));
  }
  return chosen;
}

}  // namespace

std::vector<resolve::OutdatedTarget> outdated(const fs::path& file, const OutdatedOptions& options,
                                              const Settings& settings, Reporter& reporter) {
  if (lock::is_lockfile(file)) {
    throw Error(Failure::input, file.string() + " is a lockfile; 'gpuenv outdated' takes the manifest");
  }
  const manifest::Manifest written = read_project(file, reporter);
  if (!options.environment.empty()) manifest::in_environment(written, options.environment);  // This checks the name.
  const lock::Lockfile lock = lock_manifest(written, {.check = true, .to_install = true}, settings, reporter).lock;
  const std::set<const lock::Package*> chosen =
      chosen_packages(chosen_targets(lock, options), options.packages, *written.recipes);

  const manifest::Manifest manifest = with_inferences(written, {true, settings.environment}, reporter);
  const nvidia::TargetHost host =
      manifest.targets.empty() ? locked_machine(manifest, lock, settings, reporter) : nvidia::TargetHost();
  distribution::DistributionDatabase database(database_options(settings), &manifest, manifest.file, reporter);
  try {
    return resolve::find_outdated(
        manifest, manifest::all_targets(manifest, host), lock,
        [&](const lock::Package& package) { return chosen.contains(&package); }, database.metadata());
  } catch (const Error& error) {
    throw error.failure() == Failure::no_solution ? error.within("'gpuenv update' would fail") : error;
  }
}

}  // namespace gpuenv::workflow
