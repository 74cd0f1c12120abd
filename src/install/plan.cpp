#include "gpuenv/install/plan.hpp"

#include <algorithm>

#include "damage.hpp"
#include "gpuenv/install/left_behind.hpp"
#include "gpuenv/prefix/environments.hpp"
#include "gpuenv/prefix/installation.hpp"
#include "gpuenv/prefix/layout.hpp"
#include "standalone_prefix.hpp"

namespace gpuenv::install {
namespace {

/// Chooses the link mode and whether to compile bytecode. An environment keeps `--copy` and `--compile` from one
/// generation to the next.
void choose_style(InstallPlan& plan, const std::optional<prefix::Generation>& replaced) {
  const InstallRequest& request = plan.request;
  const prefix::Installation old = replaced ? prefix::read_installation(replaced->prefix) : prefix::Installation();
  plan.link_mode = request.link_mode.value_or(old.copied ? prefix::LinkMode::copy : prefix::LinkMode::automatic);
  plan.wants_bytecode = (request.compile || old.compiled) && prefix::PythonLayout::of(request.target().packages);
  plan.compiles = plan.wants_bytecode;
}

/// Records the packages of the generation that is replaced, and warns of the user's changes that stay behind in it.
void note_replaced(InstallPlan& plan, const prefix::Generation& replaced) {
  try {
    plan.before = replaced.read_target().packages;
  } catch (const Error&) {
    return;  // A damaged generation must not stand in the way of its replacement.
  }
  plan.replaced = replaced.prefix;
  plan.warnings = describe_left_behind(replaced);
}

void plan_standalone(InstallPlan& plan) {
  choose_style(plan, std::nullopt);
  const InstallRequest& request = plan.request;
  prefix::Generation generation = prefix::generation_for(request.name, request.owner, request.target());
  generation.prefix = request.standalone;
  if (!StandalonePrefix::is_finished(generation.prefix) || !satisfies(generation, plan)) return;
  if (request.mode == Mode::rebuild) {
    plan.warnings.push_back(generation.prefix.string() +
                            " is not rebuilt, since a --prefix directory is not updated in place; remove it first");
  }
  reuse(plan, std::move(generation), Action::unchanged);
}

void plan_repair(InstallPlan& plan, PackageSource& packages) {
  const prefix::Generation& generation = plan.request.to_repair.value();
  choose_style(plan, generation);
  const std::set<std::string> owners = owners_of_damaged_files(generation);
  plan.damaged = damaged_entries(plan.request.target(), packages, Depth::hashes, owners);
  if (owners.empty()) {
    reuse(plan, generation, Action::unchanged);
  } else {
    note_replaced(plan, generation);
  }
}

/// Plans to keep the current generation, to switch back to an earlier one that holds the target, or to make a new one.
void plan_generation(InstallPlan& plan) {
  const std::string& name = plan.request.name;
  const prefix::Environments environments(plan.request.home);
  std::optional<prefix::Generation> current = environments.find(name);
  choose_style(plan, current);

  std::vector<prefix::Generation> all;
  if (plan.request.mode == Mode::update) all = environments.generations(name);
  // Only the newest match counts, since a rebuild has given up any older one with the same content.
  const auto match = std::find_if(all.rbegin(), all.rend(), [&](const auto& each) { return satisfies(each, plan); });
  if (match != all.rend()) {
    current = environments.find(name);  // Another command may have switched to the match meanwhile.
    if (current && current->prefix == match->prefix) return reuse(plan, *match, Action::unchanged);
    // A damaged match would fail verification for good, since `verify --repair` sees only the current generation.
    if (has_all_files(*match)) {
      // If nothing is current, the command that made the match was killed just before it switched.
      reuse(plan, *match, current ? Action::restored : Action::created);
    } else if (current && satisfies(*current, plan)) {
      return reuse(plan, *current, Action::unchanged);
    }
  }
  if (current) note_replaced(plan, *current);
}

}  // namespace

Strings InstallPlan::fetched_files() const {
  Strings files;
  for (const auto* packages : {&damaged, &downloads}) {
    for (const lock::Package& package : *packages) {
      if (!contains(files, package.file)) files.push_back(package.file);
    }
  }
  return files;
}

InstallPlan plan_install(InstallRequest request, PackageSource& packages) {
  InstallPlan plan{.request = std::move(request)};
  if (plan.request.is_standalone()) {
    plan_standalone(plan);
  } else if (plan.request.mode == Mode::repair) {
    plan_repair(plan, packages);
  } else {
    plan_generation(plan);
  }
  const lock::Target& target = plan.request.target();
  if (plan.request.mode == Mode::rebuild && !plan.existing) {
    plan.damaged = damaged_entries(target, packages, Depth::sizes, {});
  }
  if (!plan.existing || !plan.damaged.empty()) plan.downloads = packages.downloads(target, plan.damaged);
  return plan;
}

bool satisfies(const prefix::Generation& generation, const InstallPlan& plan) {
  const InstallRequest& request = plan.request;
  const fs::path& root = generation.prefix;
  try {
    const bool has_same_text = !request.lockfile_text.empty() && generation.has_lockfile(request.lockfile_text);
    if ((!has_same_text && !generation.holds(request.target())) || prefix::moved_from(root)) return false;
    return plan.link_mode != prefix::LinkMode::copy || prefix::read_installation(root).copied ||
           !prefix::has_hard_links(root);
  } catch (const Error&) {
    return false;  // The generation is damaged, or has been collected meanwhile.
  }
}

void reuse(InstallPlan& plan, prefix::Generation generation, Action action) {
  // An explicit --compile also covers the files that have been added since the last one.
  plan.compiles = plan.wants_bytecode && plan.request.mode != Mode::repair &&
                  (plan.request.compile || !prefix::read_installation(generation.prefix).compiled);
  plan.existing = std::move(generation);
  plan.action = action;
}

}  // namespace gpuenv::install
