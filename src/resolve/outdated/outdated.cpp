// Two releases of each package that stays behind are explained: the next one, which says why it does not move further,
// and the newest. The manifest's own lines and dates are looked at first. For the rest, the target is solved once more
// by itself, because in the update it took the versions of earlier targets without looking at any others.
#include "gpuenv/resolve/outdated.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "as_of.hpp"
#include "checked_request.hpp"
#include "gpuenv/resolve/resolve.hpp"
#include "lock_solver.hpp"
#include "outdated/solver_holds.hpp"
#include "outdated/stated_holds.hpp"
#include "stack/builds.hpp"
#include "stack/component_wheels.hpp"

namespace gpuenv::resolve {
namespace {

/// Drops the warnings of a solve, which are about a lockfile that is not written.
class QuietReporter final : public Reporter {
 public:
  void note(const std::string& /*message*/) override {}
  void warn(const std::string& /*message*/) override {}
  void progress(const std::vector<FileProgress>& /*files*/) override {}
  void end_progress() override {}
};

bool has_releases(const lock::Package& package) {
  return package.is_conda() || package.from<lock::IndexOrigin>() != nullptr;
}

const lock::Package* counterpart(const lock::Target& target, const lock::Package& package) {
  return lock::find_package(target.packages, package.ecosystem(), package.name);
}

bool is_requested(const ResolveRequest& request, const lock::Target& target, const lock::Package& package) {
  const std::string name = package.is_conda() ? request.recipes().pypi_name_of(package.name) : package.name;
  const auto is_its_part = [&](const lock::Part& part) {
    return (part.is_framework() || request.component(part.name) != nullptr) && !part.packages.empty() &&
           part.packages.front() == package.name;
  };
  return package.name == "python" || std::ranges::any_of(target.stack, is_its_part) ||
         std::ranges::any_of(request.requirements.pip,
                             [&](const auto& each) { return each.requirement.project() == name; }) ||
         std::ranges::any_of(request.requirements.conda,
                             [&](const auto& each) { return package.is_conda() && each.spec.name() == package.name; });
}

/// Adds a hold. One that is there already moves on to the later release.
void add_hold(std::vector<Hold>& holds, Hold hold) {
  const auto same =
      std::ranges::find_if(holds, [&](const Hold& other) { return other.kind == hold.kind && other.by == hold.by; });
  if (same == holds.end()) {
    holds.push_back(std::move(hold));
  } else {
    *same = std::move(hold);
  }
}

/// Compares one locked target with its update.
class Comparison {
 public:
  Comparison(const ResolveRequest& request, const lock::Lockfile& update, const lock::Target& updated,
             distribution::MetadataProvider& metadata)
      : request_(request), update_(update), updated_(updated), metadata_(metadata) {}

  void add(const lock::Target& target, const lock::Package& locked) {
    const lock::Package* updated = counterpart(updated_, locked);
    const lock::Package& latest = updated != nullptr && has_releases(*updated) ? *updated : locked;
    const std::vector<NewerRelease> newer = newer_releases(request_, latest, metadata_);
    if (newer.empty() && updated != nullptr && latest.version == locked.version) return;
    packages_.push_back({locked.name, locked.ecosystem(), locked.version, updated != nullptr ? updated->version : "",
                         newer.empty() ? without_label(request_, latest) : newer.front().version,
                         is_requested(request_, target, locked)});
    if (updated == nullptr || newer.empty()) return;
    if (newer.size() > 1) ask(*updated, newer.back());
    ask(*updated, newer.front());
  }

  std::vector<OutdatedPackage> finish(LockSolver& solver) {
    ask_solver(solver);
    for (Question& question : questions_) {
      for (Hold& hold : question.holds) add_hold(packages_[question.position].holds, std::move(hold));
    }
    return std::move(packages_);
  }

 private:
  /// Why does the update not have this release?
  struct Question {
    std::size_t position;  // This is an index into `packages_`.
    const lock::Package* package;
    std::string release;
    std::vector<Hold> holds;
  };
  using Answers = std::map<const Question*, Hold>;

  void ask(const lock::Package& package, const NewerRelease& release) {
    std::vector<Hold> holds = manifest_holds(request_, package, release);
    // The solver reaches NVIDIA's wheels through their components, but a pin of the framework's is the plainer answer.
    if (holds.empty() && component_wheels_.contains(package.name)) {
      if (auto hold = dependent_hold(updated_, package, release.version)) holds.push_back(std::move(*hold));
    }
    questions_.push_back({packages_.size() - 1, &package, release.version, std::move(holds)});
  }

  static Strings files_of(const lock::Target& target) {
    Strings files;
    for (const lock::Package& package : target.packages) files.push_back(package.file);
    return files;
  }

  /// Answers the open questions on the packages that have the update's version in this solution too.
  [[nodiscard]] Answers answer(PypiContext& pypi, const Choices& solution, const lock::Target& alone) const {
    Answers answers;
    for (const Question& each : questions_) {
      const lock::Package* own = counterpart(alone, *each.package);
      if (each.holds.empty() && own != nullptr && own->version == each.package->version) {
        answers.emplace(&each, solver_hold(pypi, solution, *own, each.release));
      }
    }
    return answers;
  }

  void ask_solver(LockSolver& solver) {
    if (std::ranges::none_of(questions_, [](const Question& each) { return each.holds.empty(); })) return;
    std::map<Strings, Answers> by_solution;
    const Resolution alone =
        solver.solve(request_, [&](PypiContext& pypi, const Choices& solution, const lock::Target& target) {
          by_solution.try_emplace(files_of(target), answer(pypi, solution, target));
        });
    const Answers& answers = by_solution.at(files_of(alone.target));
    for (Question& each : questions_) {
      if (each.holds.empty()) each.holds = {answers.contains(&each) ? answers.at(&each) : shared_hold(each)};
    }
  }

  /// By itself the target would get another version, so this one comes from another target or from what that brings.
  [[nodiscard]] Hold shared_hold(const Question& question) const {
    const lock::Package& package = *question.package;
    // The packages that depend on Python or on a framework follow it, and do not hold it.
    if (package.name != "python" && framework_of(request_, package.name) == nullptr) {
      if (auto hold = dependent_hold(updated_, package, question.release)) return std::move(*hold);
    }
    const std::string version = without_label(request_, package);
    const auto lender = std::ranges::find_if(update_.targets, [&](const lock::Target& other) {
      const lock::Package* its = counterpart(other, package);
      return &other != &updated_ && its != nullptr && without_label(request_, *its) == version;
    });
    if (lender == update_.targets.end()) {
      return {Hold::Kind::shared,
              "the other targets",
              question.release,
              {fmt::format("{} {} goes with the versions that are shared with other targets", package.name, version)}};
    }
    const std::string by = lender->environment == updated_.environment ? "target '" + lender->name + "'"
                                                                       : "environment '" + lender->environment + "'";
    return {Hold::Kind::shared,
            by,
            question.release,
            {fmt::format("{} gets {} {}, and gpuenv shares versions where it can", by, package.name, version)}};
  }

  const ResolveRequest& request_;
  const lock::Lockfile& update_;
  const lock::Target& updated_;
  distribution::MetadataProvider& metadata_;
  std::map<std::string, ComponentWheel> component_wheels_ = component_wheels(request_.recipes());
  std::vector<OutdatedPackage> packages_;
  std::vector<Question> questions_;
};

std::vector<OutdatedTarget> compare(const manifest::Manifest& manifest, const std::vector<manifest::Target>& targets,
                                    const lock::Lockfile& locked, const PackageFilter& filter,
                                    distribution::MetadataProvider& metadata) {
  QuietReporter quiet;
  const lock::Lockfile update = resolve(manifest, targets, nullptr, metadata, quiet);
  LockSolver solver(metadata, quiet);
  std::vector<OutdatedTarget> result;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const auto target = std::ranges::find(locked.targets, update.targets[i].label(), &lock::Target::label);
    if (target == locked.targets.end() || std::ranges::none_of(target->packages, filter)) continue;
    ResolveRequest request = checked_request(manifest, targets[i], &update, metadata, quiet);
    request.as_of = find_as_of(request, metadata, quiet);
    // All pages are requested before the first is read.
    for (const lock::Package& package : target->packages) {
      if (package.is_python() && has_releases(package) && filter(package)) {
        metadata.prefetch(index_of_releases(request, package), package.name);
      }
    }
    Comparison comparison(request, update, update.targets[i], metadata);
    for (const lock::Package& package : target->packages) {
      if (has_releases(package) && filter(package)) comparison.add(*target, package);
    }
    result.push_back({target->name, target->environment, target->label(), comparison.finish(solver)});
  }
  return result;
}

}  // namespace

std::string to_string(Hold::Kind kind) {
  static const Strings names{"manifest", "constraint", "package",       "recipe", "python",    "machine",
                             "source",   "as-of",      "exclude-newer", "shared", "preference"};
  return names.at(static_cast<std::size_t>(kind));
}

std::vector<OutdatedTarget> find_outdated(const manifest::Manifest& manifest,
                                          const std::vector<manifest::Target>& targets, const lock::Lockfile& locked,
                                          const PackageFilter& filter, distribution::MetadataProvider& metadata) {
  while (true) {
    try {
      return compare(manifest, targets, locked, filter, metadata);
    } catch (const distribution::CandidatesChanged&) {
      continue;
    }
  }
}

}  // namespace gpuenv::resolve
