#include "outdated_output.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "changes.hpp"
#include "console.hpp"
#include "packages.hpp"

namespace gpuenv::cli {
namespace {

using resolve::Hold;
using resolve::OutdatedPackage;
using Targets = std::vector<resolve::OutdatedTarget>;

/// Gathers the row that `row_of` gives for each package, so that what several targets share is stated once. An empty
/// row is left out.
template <class Row>
std::vector<SharedChanges> shared_rows(const Targets& targets, const Strings& labels, Row row_of) {
  return shared_changes(labels, [&](const std::string& label) {
    std::vector<const OutdatedPackage*> packages;
    for (const auto& package : std::ranges::find(targets, label, &resolve::OutdatedTarget::label)->packages) {
      packages.push_back(&package);
    }
    std::ranges::stable_sort(packages, {}, [](const auto* each) { return std::pair(!each->is_requested, each->name); });
    std::vector<Strings> rows;
    for (const OutdatedPackage* package : packages) {
      if (Strings row = row_of(*package); !row.empty()) rows.push_back(std::move(row));
    }
    return rows;
  });
}

/// Returns a package's name and its three versions, followed by the sentences of its holds.
Strings full_row(const OutdatedPackage& package) {
  const std::string update = package.update == package.locked ? "stays" : package.update;
  Strings row{package.name, package.locked, update.empty() ? "removed" : update, package.newest};
  for (const Hold& hold : package.holds) {
    for (std::size_t i = 0; i < hold.details.size(); ++i) row.push_back((i == 0 ? "" : "  ") + hold.details[i]);
  }
  return row;
}

/// Prints one table, in which each group of targets has a heading. Each further sentence takes a line of its own.
void print_in_full(const std::vector<SharedChanges>& groups, const Strings& labels) {
  constexpr std::ptrdiff_t before_reasons = 4;
  for (const SharedChanges& group : groups) {
    if (labels.size() > 1) print(heading_of(group, labels) + ":\n");
    std::vector<Strings> lines{{"Package", "Locked", "Update", "Newest"}};
    for (const Strings& row : group.rows) {
      lines.emplace_back(row.begin(), row.begin() + before_reasons);
      for (auto sentence = row.begin() + before_reasons; sentence != row.end(); ++sentence) {
        if (lines.back().size() > before_reasons) lines.emplace_back(before_reasons);
        lines.back().push_back(*sentence);
        lines.front().resize(before_reasons + 1, "Held back because");
      }
    }
    print_table(lines, "  ");
    print("\n");
  }
}

/// Returns what happens to a dependency, and its name.
Strings brief_row(const OutdatedPackage& package) {
  if (package.update.empty()) return {"would be removed", package.name};
  if (package.holds.empty()) return {"would move to the newest", package.name};
  const char* fate =
      package.update == package.locked ? "held back by " : "would move part of the way, and be held back by ";
  return {fate + package.holds.front().by, package.name};
}

void print_briefly(const std::vector<SharedChanges>& groups, const Strings& labels) {
  constexpr std::size_t most_names = 4;
  for (const SharedChanges& group : groups) {
    std::map<std::string, Strings> by_fate;
    for (const Strings& row : group.rows) by_fate[row.front()].push_back(row.back());
    std::vector<Strings> lines;
    for (auto& [fate, names] : by_fate) {
      const std::size_t count = names.size();
      if (count > most_names + 1) {
        names.resize(most_names);
        names.push_back(fmt::format("{} more", count - most_names));
      }
      lines.push_back({fmt::format("{} {}: {}", count, fate, listed(names))});
    }
    const std::string heading = group.targets == labels ? "all targets" : join(group.targets, ", ");
    print(labels.size() > 1 ? "Dependencies on " + heading + ":\n" : "Dependencies:\n");
    print_table(lines, "  ");
    print("\n");
  }
}

/// Counts each package once, however many targets have it.
template <class Predicate>
std::size_t count_packages(const Targets& targets, Predicate holds) {
  std::set<std::pair<lock::Ecosystem, std::string>> names;
  for (const resolve::OutdatedTarget& target : targets) {
    for (const OutdatedPackage& package : target.packages) {
      if (holds(package)) names.emplace(package.ecosystem, package.name);
    }
  }
  return names.size();
}

}  // namespace

void print_outdated(const Targets& targets, const Strings& asked, bool in_full) {
  if (std::ranges::all_of(targets, [](const auto& target) { return target.packages.empty(); })) {
    print(asked.empty() ? "No locked package has a newer release.\n"
                        : "There is no newer release of " + join(asked, " or ") + ".\n");
    return;
  }
  Strings labels;
  std::ranges::transform(targets, std::back_inserter(labels), &resolve::OutdatedTarget::label);
  const auto is_full = [&](const OutdatedPackage& each) { return in_full || !asked.empty() || each.is_requested; };
  const auto brief =
      shared_rows(targets, labels, [&](const auto& each) { return is_full(each) ? Strings() : brief_row(each); });
  print_in_full(
      shared_rows(targets, labels, [&](const auto& each) { return is_full(each) ? full_row(each) : Strings(); }),
      labels);
  print_briefly(brief, labels);

  const auto moves = [](const OutdatedPackage& each) { return !each.update.empty() && each.update != each.locked; };
  const auto is_held = [](const OutdatedPackage& each) { return !each.holds.empty(); };
  print(fmt::format("{}'gpuenv update' would move {}, and leave {} behind the newest release.\n",
                    asked.empty() ? "" : "Of these, ", counted(count_packages(targets, moves), "package"),
                    count_packages(targets, is_held)));
  if (!brief.empty()) print("'gpuenv outdated PACKAGE' or --all shows the versions and the reasons of dependencies.\n");
}

Value outdated_json(const Targets& targets) {
  Value packages = Value::list();
  for (const resolve::OutdatedTarget& target : targets) {
    for (const OutdatedPackage& package : target.packages) {
      Value holds = Value::list();
      for (const Hold& hold : package.holds) {
        Value entry = Value::map().set("kind", to_string(hold.kind)).set("by", hold.by).set("release", hold.release);
        holds.push(entry.set("details", hold.details));
      }
      packages.push(Value::map()
                        .set("name", package.name)
                        .set("ecosystem", package.ecosystem == lock::Ecosystem::conda ? "conda" : "pypi")
                        .set("environment", target.environment)
                        .set("target", target.name)
                        .set("requested", package.is_requested)
                        .set("locked", package.locked)
                        .set("update", or_null(package.update))
                        .set("newest", package.newest)
                        .set("held_by", std::move(holds)));
    }
  }
  return Value::map().set("packages", std::move(packages));
}

}  // namespace gpuenv::cli
