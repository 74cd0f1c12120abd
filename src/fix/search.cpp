#include "gpuenv/fix/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "effects.hpp"

namespace gpuenv::fix {
namespace {

constexpr int most_build_imports = 4;

using ProblemKey = std::pair<std::string, std::string>;

ProblemKey key_of(const Problem& problem) {
  return {problem.subject, problem.error};
}

bool has_problem(const std::vector<Problem>& problems, const ProblemKey& key) {
  return std::ranges::any_of(problems, [&](const Problem& each) { return key_of(each) == key; });
}

bool is_acceptable(const Verdict& verdict) {
  return verdict.passes && std::ranges::none_of(verdict.problems, &Problem::is_required);
}

/// A later change replaces an earlier one for the same line, or for the same side of a package's bounds.
bool replaces(const Change& later, const Change& earlier) {
  return later.key == earlier.key && later.subject == earlier.subject &&
         (later.key != "constraints" || contains(later.value, "<") == contains(earlier.value, "<"));
}

std::string lines_of(const Remedy& remedy) {
  Strings lines;
  for (const Change& change : remedy.changes) lines.push_back("'" + change.str() + "'");
  return listed(lines);
}

/// Tells whether a step that found no solution has at least come to a later obstacle than the problem that it was for.
bool is_further(const std::vector<Problem>& remaining, const Problem& problem) {
  return !remaining.empty() && !has_problem(remaining, key_of(problem)) &&
         (remaining.front().kind != Problem::Kind::hardware || problem.kind == Problem::Kind::hardware);
}

class Search {
 public:
  Search(Project& project, Reporter& reporter) : project_(project), reporter_(reporter) {}

  SearchResult run() {
    solution_ = project_.solve({});
    std::vector<Problem> left;
    for (int round = 1;; ++round) {
      const Remedy attempt = combined(steps_);
      const auto is_final = [&](const Verdict& verdict) {
        return is_acceptable(verdict) &&
               std::ranges::none_of(
                   verdict.problems,
                   [&](const Problem& problem) { return !remedies_for(problem).empty() || is_futile(problem); }) &&
               is_best(verdict);
      };
      const Verdict verdict = solution_.target ? project_.install(attempt, is_final) : Verdict{solution_.problems};
      if (verdict.is_in_use) {
        report_obstacles(verdict.problems);
        return {true, attempt.changes};
      }
      if (round == 1) left = verdict.problems;
      if (solution_.target && is_best(verdict)) {
        left = verdict.problems;
        std::vector<Step> useful = steps_;
        std::erase_if(useful, [&](const Step& step) { return has_problem(verdict.problems, step.problem); });
        best_ = {combined(useful), score_of(verdict)};
      }
      if (round == most_rounds || !take_steps(verdict.problems)) break;
    }
    report_obstacles(left);
    if (!best_) return {};
    // What is left is only the repository's own imports, so the best attempt is good enough.
    return {has_acceptable_attempt() && project_.install(best_->first, is_acceptable).is_in_use, best_->first.changes};
  }

 private:
  struct Step {
    ProblemKey problem;
    Remedy remedy;
    // A step that serves a package without moving it has that package's name, and the version that it served.
    std::string package;
    std::string version;
    Strings optional;  // These packages came in with the step, which only a script needs.
  };
  /// A lower score is better. Its parts are whether the attempt is unacceptable, whether it failed before it could be
  /// verified, and how many required and other problems it has.
  using Score = std::tuple<bool, bool, std::ptrdiff_t, std::size_t>;

  static Score score_of(const Verdict& verdict) {
    return {!is_acceptable(verdict), !verdict.passes, std::ranges::count_if(verdict.problems, &Problem::is_required),
            verdict.problems.size()};
  }

  [[nodiscard]] bool is_best(const Verdict& verdict) const { return !best_ || score_of(verdict) < best_->second; }

  [[nodiscard]] bool has_acceptable_attempt() const { return best_ && !std::get<0>(best_->second); }

  /// Tells whether a step was taken for this very problem, which is still there.
  [[nodiscard]] bool is_futile(const Problem& problem) const {
    return std::ranges::any_of(steps_, [&](const Step& step) { return step.problem == key_of(problem); });
  }

  static Remedy combined(const std::vector<Step>& steps) {
    Remedy all;
    for (const Step& step : steps) {
      for (const Change& change : step.remedy.changes) {
        std::erase_if(all.changes, [&](const Change& earlier) { return replaces(change, earlier); });
        all.changes.push_back(change);
      }
      all.unpinned.insert(all.unpinned.end(), step.remedy.unpinned.begin(), step.remedy.unpinned.end());
    }
    return all;
  }

  /// A problem keeps the list that it had when it was first seen, since later lists start from versions that a futile
  /// remedy has moved.
  std::deque<Remedy>& remedies_for(const Problem& problem) {
    return untried_.try_emplace(key_of(problem), problem.remedies.begin(), problem.remedies.end()).first->second;
  }

  /// Takes back the steps that did not help, and takes one for each problem. Returns false if it finds none.
  bool take_steps(std::vector<Problem> problems) {
    const std::optional<lock::Target> verified = solution_.target;
    const std::vector<Step> before = steps_;
    std::erase_if(steps_, [&](const Step& step) { return has_problem(problems, step.problem); });
    if (steps_.size() < before.size()) solution_ = project_.solve(combined(steps_));
    for (const Step& step : before) {
      if (has_problem(problems, step.problem)) note_futile(step, verified);
    }

    // The scripts wait until there is an acceptable attempt to fall back on.
    std::ranges::stable_sort(problems, std::greater(), &Problem::is_required);
    if (!has_acceptable_attempt() && std::ranges::any_of(problems, &Problem::is_required)) {
      std::erase_if(problems, [](const Problem& problem) { return !problem.is_required; });
    }
    const std::optional<lock::Target> start = solution_.target;
    const std::size_t taken = steps_.size();
    for (const Problem& problem : problems) {
      // Another problem's step may have moved or added the same package, which this round's verification will judge.
      std::deque<Remedy>& remedies = remedies_for(problem);
      if (start && optional_step_behind(problem) != steps_.end()) {
        std::erase_if(remedies, [&](const Remedy& remedy) { return is_about_the_stack(remedy, *start); });
      }
      const std::string subject = remedies.empty() ? "" : remedies.front().changes.front().subject;
      if (version_in(start, subject) == version_in(solution_.target, subject)) take_step(problem);
    }
    if (steps_.size() == taken) return give_up_optional_steps(problems);
    drop_outdated_steps();
    return true;
  }

  /// Finds the step that brought in, for a script alone, the package that now has a required problem.
  std::vector<Step>::iterator optional_step_behind(const Problem& problem) {
    return std::ranges::find_if(
        steps_, [&](const Step& step) { return problem.is_required && contains(step.optional, problem.package); });
  }

  bool is_for_a_script(const Problem& problem) {
    return !problem.is_required || optional_step_behind(problem) != steps_.end();
  }

  /// A package that only a script needs must not sink the other changes. Returns false if there is none to take back.
  bool give_up_optional_steps(const std::vector<Problem>& problems) {
    const std::size_t before = steps_.size();
    for (const Problem& problem : problems) {
      const auto step = optional_step_behind(problem);
      if (step == steps_.end()) continue;
      obstacles_[step->problem] =
          fmt::format("with {}, it fails to {}: {}", lines_of(step->remedy), problem.subject, problem.error);
      untried_.at(step->problem).clear();
      steps_.erase(step);
    }
    if (steps_.size() == before) return false;
    solution_ = project_.solve(combined(steps_));
    drop_outdated_steps();
    return true;
  }

  /// What one release of a package needed, another may not. If it does, the problem comes back and gets a new step,
  /// which then stays, since each return costs a round.
  void drop_outdated_steps() {
    const auto is_outdated = [](const Step& step, const Solution& solution) {
      return solution.target && !step.package.empty() && version_in(solution.target, step.package) != step.version;
    };
    std::vector<Step> kept;
    std::vector<Step> outdated;
    for (const Step& step : steps_) (is_outdated(step, solution_) ? outdated : kept).push_back(step);
    if (outdated.empty()) return;
    Solution without = project_.solve(combined(kept));
    if (!std::ranges::all_of(outdated, [&](const Step& step) { return is_outdated(step, without); })) return;
    for (const Step& step : outdated) {
      untried_.erase(step.problem);
      reopened_.insert(step.problem);
    }
    steps_ = std::move(kept);
    solution_ = std::move(without);
  }

  /// Drops the remedies that could end at the same version as the one that did not help.
  void note_futile(const Step& step, const std::optional<lock::Target>& verified) {
    const Change& futile = step.remedy.changes.back();
    const auto version = python::Version::parse(version_in(verified, futile.subject));
    std::erase_if(untried_.at(step.problem), [&](const Remedy& other) {
      const Change& change = other.changes.back();
      if (!replaces(change, futile) || other.changes.size() != step.remedy.changes.size()) return false;
      const auto bound = change.key == "constraints" ? python::Requirement::parse(change.value) : std::nullopt;
      return bound && version ? bound->specifiers.contains(*version)
                              : other.changes.front().value == step.remedy.changes.front().value;
    });
  }

  /// Solves, and adds to the last step the packages that the sources in its solution need in order to be built.
  Solution solve_completing(std::vector<Step>& steps) {
    for (int added = 0;; ++added) {
      Solution next = project_.solve(combined(steps));
      if (added == most_build_imports || next.problems.empty() ||
          next.problems.front().kind != Problem::Kind::missing_for_build) {
        return next;
      }
      const std::vector<Change>& more = next.problems.front().remedies.front().changes;
      std::vector<Change>& changes = steps.back().remedy.changes;
      changes.insert(changes.begin(), more.begin(), more.end());
    }
  }

  /// Takes the first of a problem's remedies that may be taken, if there is one.
  void take_step(const Problem& problem) {
    for (std::deque<Remedy>& remedies = remedies_for(problem); !remedies.empty();) {
      std::vector<Step> steps = steps_;
      Step& step = steps.emplace_back(Step{key_of(problem), std::move(remedies.front())});
      remedies.pop_front();
      Solution next = solve_completing(steps);
      if (!admit(problem, step.remedy, next)) continue;
      reporter_.note(
          fmt::format("Failed to {}: {}\n  Trying {}", problem.subject, problem.error, lines_of(step.remedy)));
      obstacles_.try_emplace(key_of(problem));
      record_effects(step, problem, next);
      steps_ = std::move(steps);
      solution_ = std::move(next);
      return;
    }
  }

  /// Tells whether a remedy that leads to `next` may be taken. If not, it notes what stands in the way.
  bool admit(const Problem& problem, const Remedy& remedy, const Solution& next) {
    if (!next.target) {
      if (!solution_.target && is_further(next.problems, problem)) return true;
      if (!next.refusal.empty()) {
        obstacles_.try_emplace(key_of(problem), "with " + lines_of(remedy) + ", " + join(next.refusal, "\n    "));
      }
      return false;
    }
    if (!solution_.target) return true;
    if (const auto cost =
            is_for_a_script(problem) ? undue_cost(*solution_.target, *next.target, remedy) : std::nullopt) {
      obstacles_.try_emplace(key_of(problem), fmt::format("{} would {}; add that yourself if you need it",
                                                          lines_of(remedy), cost->action));
      if (cost->is_of_any_remedy) remedies_for(problem).clear();
      return false;
    }
    return !remedy.is_gentle || is_gentle_step(*solution_.target, *next.target, remedy);
  }

  /// Gives a step what is needed to take it back later.
  void record_effects(Step& step, const Problem& problem, const Solution& next) {
    const std::string version = version_in(next.target, problem.package);
    if (!version.empty() && version == version_in(solution_.target, problem.package) &&
        !reopened_.contains(step.problem)) {
      step.package = problem.package;
      step.version = version;
    }
    if (is_for_a_script(problem) && solution_.target && next.target) {
      step.optional = new_packages(*solution_.target, *next.target);
    }
  }

  void report_obstacles(const std::vector<Problem>& problems) {
    for (const Problem& problem : problems) {
      const std::string& obstacle = obstacles_.try_emplace(key_of(problem), problem.obstacle).first->second;
      if (!obstacle.empty()) reporter_.note(fmt::format("Found no way to {}:\n  {}", problem.subject, obstacle));
    }
  }

  Project& project_;
  Reporter& reporter_;
  std::map<ProblemKey, std::string> obstacles_;  // Each says why the likeliest remedy could not be tried, if so.
  std::vector<Step> steps_;
  Solution solution_;  // This is the solution with all of `steps_`.
  std::map<ProblemKey, std::deque<Remedy>> untried_;
  std::set<ProblemKey> reopened_;  // The steps for these were dropped once.
  std::optional<std::pair<Remedy, Score>> best_;
};

}  // namespace

SearchResult search(Project& project, Reporter& reporter) {
  return Search(project, reporter).run();
}

}  // namespace gpuenv::fix
