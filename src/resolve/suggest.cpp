// A suggestion changes as little as it can: some of the manifest's lines, or a framework's release, or
// the host.
#include "suggest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

#include "host_doubts.hpp"

namespace gpuenv::resolve {
namespace {

constexpr std::size_t most_suggestions = 3;

/// The keys that pin Python or a component.
Strings pins_of(const manifest::Wishes& wishes) {
  Strings keys;
  if (wishes.python && !wishes.python->range.text.empty()) keys.emplace_back("python");
  for (const auto& [name, wish] : wishes.components) {
    if (!wish.wanted || !wish.version.range.text.empty()) keys.push_back(name);
  }
  return keys;
}

Problem without(Problem problem, const Strings& keys) {
  for (const std::string& key : keys) {
    if (key == "python") {
      problem.wishes.python->range = {};
    } else if (problem.wishes.frameworks.empty() || key != "nccl" || problem.host.platform != Platform::win_64) {
      problem.wishes.components.at(key) = {};
    } else {
      problem.wishes.components.erase(key);
    }
  }
  return problem;
}

bool runs(const Plan& plan) {
  return plan.verdict != gpu::Verdict::refuse && plan.cause != "unknown-release";
}

std::string outcome(const Plan& plan) {
  return plan.verdict == gpu::Verdict::works ? "works" : "runs, with a warning";
}

struct Repair {
  Plan plan;
  Strings keys;

  /// "'python: 3.8' and 'cuda: 11.0'".
  [[nodiscard]] std::string lines() const {
    Strings texts;
    for (const std::string& key : keys) {
      const Choice* choice = plan.find(key);
      texts.push_back(fmt::format("'{}: {}'", key, choice != nullptr ? choice->version : "false"));
    }
    return listed(texts);
  }
};

/// The fewest pins to give up for the best verdict that giving up pins can reach.
std::optional<Repair> repair_pins(const Problem& problem) {
  const Strings pins = pins_of(problem.wishes);
  Plan freest = solve_plan(without(problem, pins));
  if (!runs(freest)) return std::nullopt;
  for (std::size_t count = 0; count < pins.size(); ++count) {
    for (unsigned subset = 0; subset < 1U << pins.size(); ++subset) {
      if (static_cast<std::size_t>(std::popcount(subset)) != count) continue;
      Strings keys;
      for (std::size_t i = 0; i < pins.size(); ++i) {
        if (((subset >> i) & 1U) != 0) keys.push_back(pins[i]);
      }
      Plan plan = solve_plan(without(problem, keys));
      if (runs(plan) && plan.verdict <= freest.verdict) return Repair{std::move(plan), keys};
    }
  }
  return Repair{std::move(freest), pins};
}

/// The nearest release of one framework, on one side of those that were asked for.
std::string other_release(Problem problem, std::size_t index, bool later, bool may_change_pins) {
  manifest::FrameworkWish& wish = problem.wishes.frameworks[index];
  const recipe::Recipe& recipe = problem.book().recipe(wish.recipe);
  std::set<Dotted> asked;
  for (const recipe::Release& release : recipe.releases) {
    if (wish.version.range.overlaps(release.series)) asked.insert(release.series);
  }
  if (asked.empty()) return "";
  const std::string bound = later ? asked.rbegin()->str() : asked.begin()->str();
  wish.version.range = python::Range::parse(later ? fmt::format(">{0},!={0}.*", bound) : "<" + bound).value();
  wish.project = recipe.projects.front();
  if (later) problem.oldest_first = recipe.name;

  Plan nearest = solve_plan(problem);
  if (!runs(nearest) && may_change_pins) nearest = solve_plan(without(problem, pins_of(problem.wishes)));
  if (!runs(nearest)) return "";
  const std::string version = nearest.find(recipe.name)->version;
  wish.version.range = python::Range::parse(version).value();
  const Repair repair = may_change_pins ? repair_pins(problem).value() : Repair{nearest, {}};
  return fmt::format("{} {} is the {} release that {}{}", recipe.title, version,
                     later ? "oldest later" : "newest earlier", outcome(repair.plan),
                     repair.keys.empty() ? "" : ", given " + repair.lines());
}

/// The release that was asked for, under the framework's own name and without a label.
std::string other_build(Problem problem, std::size_t index) {
  manifest::FrameworkWish& wish = problem.wishes.frameworks[index];
  const recipe::Recipe& recipe = problem.book().recipe(wish.recipe);
  const auto& clauses = wish.version.range.specifiers.clauses;
  if (clauses.size() != 1 || clauses.front().op != python::Specifier::Op::equal ||
      (wish.project == recipe.projects.front() && recipe.label_of(clauses.front().version).empty())) {
    return "";
  }
  wish.version.range = python::Range::parse(python::Version{.release = clauses.front().version.release}.str()).value();
  wish.project = recipe.projects.front();
  const Plan plan = solve_plan(problem);
  if (!runs(plan)) return "";
  return fmt::format("'framework: {} {}' {}, as the build {}", recipe.name, wish.version.range.text, outcome(plan),
                     plan.find(recipe.name)->build);
}

std::string newer_glibc(Problem problem) {
  problem.host.glibc.reset();
  const Plan plan = solve_plan(problem);
  if (!runs(plan) || !plan.needs.glibc) return "";
  return fmt::format("with 'glibc: {}' or newer, it {}", plan.needs.glibc->str(), outcome(plan));
}

std::string without_gpu(Problem problem) {
  problem.host = {.platform = problem.host.platform, .glibc = problem.host.glibc, .cpu_only = true};
  return runs(solve_plan(problem)) ? "with 'gpus: none', it runs on the CPU" : "";
}

std::string newer_driver(Problem problem) {
  const Platform platform = problem.host.driver_platform();
  const Dotted present = problem.host.driver.value();
  constexpr std::uint64_t above_any_cuda = 100;
  if (present.part(0) < above_any_cuda) {
    return present.str() + " looks like the CUDA version that nvidia-smi shows; the driver's is like 535.104.05";
  }
  const Dotted plausible = first_driver_for_gpus(problem);
  problem.host.driver.reset();
  const Plan unbound = solve_plan(problem);
  if (!runs(unbound)) return "";
  std::set<Dotted> drivers;
  if (unbound.needs.driver) drivers.insert(*unbound.needs.driver);
  for (const auto& [cuda, own] : problem.book().cuda_drivers(platform)) {
    drivers.insert({own, problem.book().driver_floor(cuda, platform).value()});
  }
  for (auto driver = drivers.upper_bound(present); driver != drivers.end(); ++driver) {
    if (*driver < plausible) continue;
    problem.host.driver = *driver;
    if (const Plan plan = solve_plan(problem); runs(plan)) {
      return fmt::format("with driver {} or newer, it {}", driver->str(), outcome(plan));
    }
  }
  return "";
}

std::string gpus_apart(Problem problem) {
  for (const gpu::Gpu& gpu : std::exchange(problem.host.gpus, {})) {
    problem.host.gpus = {gpu};
    if (!runs(solve_plan(problem))) return "";
  }
  return "each GPU alone has a stack that runs: give each a target of its own";
}

std::string under_wsl(Problem problem) {
  problem.host.platform = Platform::linux_64;
  problem.host.wsl = true;
  const Plan plan = solve_plan(problem);
  return runs(plan) ? "under WSL 2, it " + outcome(plan) : "";
}

}  // namespace

std::string listed(const Strings& items) {
  if (items.size() < 2) return join(items, "");
  return join({items.begin(), items.end() - 1}, ", ") + " and " + items.back();
}

Strings suggestions(const Problem& problem, const std::string& cause) {
  Strings found;
  const auto add = [&](std::string text) {
    if (!text.empty() && found.size() < most_suggestions) found.push_back(std::move(text));
  };
  const auto repair = pins_of(problem.wishes).empty() ? std::nullopt : repair_pins(problem);
  if (repair) add(fmt::format("with {}, it {}", repair->lines(), outcome(repair->plan)));
  for (std::size_t i = 0; i < problem.wishes.frameworks.size(); ++i) add(other_build(problem, i));
  if (problem.host.driver) add(newer_driver(problem));
  if (cause == "platform-unsupported" && problem.host.glibc) add(newer_glibc(problem));
  if (problem.host.gpus.size() > 1) add(gpus_apart(problem));
  for (std::size_t i = 0; i < problem.wishes.frameworks.size(); ++i) {
    for (const bool later : {true, false}) {
      if (found.size() < most_suggestions) add(other_release(problem, i, later, !repair));
    }
  }
  if (cause == "platform-unsupported" && problem.host.platform == Platform::win_64) add(under_wsl(problem));
  const auto cuda = problem.wishes.components.find("cuda");
  const bool no_cuda = cuda != problem.wishes.components.end() && !cuda->second.wanted;
  if (!problem.wishes.frameworks.empty() && (no_cuda || (found.empty() && !cause.ends_with("-mismatch")))) {
    add(without_gpu(problem));
  }
  return found;
}

}  // namespace gpuenv::resolve
