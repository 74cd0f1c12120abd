#include "shared_versions.hpp"

#include <algorithm>

namespace gpuenv::resolve {
namespace {

bool is_solution_of(const lock::Target& locked, const manifest::Target& target) {
  return locked.name == target.name && locked.environment == target.environment;
}

using Identity = std::tuple<std::string_view, std::string_view, std::string>;

Identity identity_of(const lock::Package& package) {
  return {package.name, package.file, package.source_path()};
}

/// Adds the entries that `all` lacks, and tells whether there were any. `text_of` identifies an entry.
template <class Entry, class Text>
bool add_missing(std::vector<Entry>& all, const std::vector<Entry>& more, Text text_of) {
  const std::size_t before = all.size();
  for (const Entry& entry : more) {
    if (std::ranges::count(all, text_of(entry), text_of) == 0) all.push_back(entry);
  }
  return all.size() > before;
}

bool add_missing(manifest::Requirements& all, const manifest::Requirements& more) {
  const bool pip =
      add_missing(all.pip, more.pip, [](const auto& each) { return each.requirement.str() + each.source; });
  const bool conda = add_missing(all.conda, more.conda, [](const auto& each) { return each.spec.str(); });
  const bool direct = add_missing(all.direct, more.direct,
                                  [](const auto& each) { return each.location + each.ref + each.requirement.str(); });
  return pip || conda || direct;
}

}  // namespace

std::vector<lock::Package> pins_for(const manifest::Target& target, const std::vector<manifest::Target>& targets,
                                    const lock::Lockfile& so_far, const lock::Lockfile* previous) {
  const Sha256 stack = manifest::stack_digest(target.requirements);
  const auto may_lend = [&](const lock::Target& locked) {
    const auto lender = std::ranges::find_if(targets, [&](const auto& each) { return is_solution_of(locked, each); });
    if (lender == targets.end()) return locked.environment == target.environment;  // It was renamed or removed.
    // The default environment lends to the others, whose own stack makes them take only what fits.
    return manifest::stack_digest(lender->requirements) == stack ||
           (lender->name == target.name && lender->environment == manifest::default_environment);
  };
  std::vector<const lock::Target*> own;
  std::vector<const lock::Target*> same_environment;
  std::vector<const lock::Target*> others;
  for (const lock::Lockfile* lockfile : {&so_far, previous}) {
    if (lockfile == nullptr) continue;
    for (const lock::Target& locked : lockfile->targets) {
      const bool is_own = is_solution_of(locked, target);
      const bool is_same_environment = locked.environment == target.environment;
      // What another environment has asked for by its own keys must not hold the default one back.
      if (!is_own && (!may_lend(locked) || (!is_same_environment && lockfile == previous))) continue;
      (is_own ? own : is_same_environment ? same_environment : others).push_back(&locked);
    }
  }
  // Targets share most of their packages, and a second copy of one would never count.
  std::vector<lock::Package> pins;
  std::set<Identity> seen;
  for (const auto* lenders : {&own, &same_environment, &others}) {
    for (const lock::Target* locked : *lenders) {
      std::ranges::copy_if(locked->packages, std::back_inserter(pins), [&](const lock::Package& package) {
        return package.is_direct() || seen.insert(identity_of(package)).second;
      });
    }
  }
  return pins;
}

void SharedVersions::put_first(const manifest::Target& target, ResolveRequest& request, const lock::Lockfile& so_far) {
  if (!differs_only_in_groups(target)) return;
  if (!joints_.contains(target.name)) joints_[target.name] = solve_jointly(target, request);
  const Joint& joint = joints_.at(target.name);
  if (!joint.environments.contains(target.environment)) return;
  const std::vector<lock::Package>* packages = &joint.packages;
  for (const lock::Target& locked : so_far.targets) {
    if (joint.packages.empty() && locked.name == target.name && locked.environment == joint.first) {
      packages = &locked.packages;
    }
  }
  request.pins.insert(request.pins.begin(), packages->begin(), packages->end());
}

bool SharedVersions::differs_only_in_groups(const manifest::Target& target) const {
  const auto environment = std::ranges::find(manifest_.environments, target.environment, &manifest::Environment::name);
  return environment == manifest_.environments.begin() || !environment->has_own_packages;
}

std::vector<const manifest::Target*> SharedVersions::partners_of(const manifest::Target& target) const {
  std::vector<const manifest::Target*> partners;
  for (const manifest::Target& other : targets_) {
    if (other.name == target.name && other.environment != target.environment && differs_only_in_groups(other) &&
        manifest::stack_digest(other.requirements) == manifest::stack_digest(target.requirements)) {
      partners.push_back(&other);
    }
  }
  return partners;
}

/// Takes the partners in one after another, and leaves out each whose groups conflict with those so far.
SharedVersions::Joint SharedVersions::solve_jointly(const manifest::Target& first, const ResolveRequest& request) {
  Joint joint{.environments = {first.environment}, .first = first.environment};
  manifest::Target together = first;
  together.requirements = request.requirements;
  const std::vector<const manifest::Target*> partners = partners_of(first);
  std::vector<lock::Package> pins = request.pins;
  for (const manifest::Target* partner : partners) {
    std::ranges::move(pins_for(*partner, targets_, {}, previous_), std::back_inserter(pins));
  }
  for (const manifest::Target* partner : partners) {
    manifest::Target wider = together;
    if (add_missing(wider.requirements, partner->requirements)) {
      ResolveRequest trial = ResolveRequest::of(manifest_, wider);
      trial.pins = pins;
      trial.as_of = request.as_of;
      trial.local_archives = request.local_archives;
      try {
        joint.packages = solver_.solve(trial).target.packages;
      } catch (const Error& error) {
        if (error.failure() != Failure::no_solution) throw;
        continue;
      }
      together = std::move(wider);
    }
    joint.environments.insert(partner->environment);
  }
  return joint;
}

}  // namespace gpuenv::resolve
