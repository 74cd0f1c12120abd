#include "changes.hpp"

#include <algorithm>

#include "console.hpp"

namespace gpuenv::cli {
namespace {

std::vector<Strings> rows_of(const std::vector<lock::Change>& changes) {
  std::vector<Strings> rows;
  for (const auto& [old, next] : changes) {
    if (old == nullptr) {
      rows.push_back({"+", next->name, next->version});
    } else if (next == nullptr) {
      rows.push_back({"-", old->name, old->version});
    } else {
      rows.push_back({"~", next->name,
                      old->version + (old->version == next->version ? ", another build" : " to " + next->version)});
    }
  }
  return rows;
}

}  // namespace

Strings target_labels(const lock::Lockfile& before, const lock::Lockfile& after) {
  Strings labels;
  for (const lock::Lockfile* lock : {&after, &before}) {
    for (const lock::Target& target : lock->targets) {
      if (!contains(labels, target.label())) labels.push_back(target.label());
    }
  }
  return labels;
}

const lock::Target* find_target(const lock::Lockfile& lock, const std::string& label) {
  const auto found = std::ranges::find(lock.targets, label, &lock::Target::label);
  return found == lock.targets.end() ? nullptr : &*found;
}

std::vector<lock::Change> changes_of(const lock::Lockfile& before, const lock::Lockfile& after,
                                     const std::string& label) {
  static const std::vector<lock::Package> none;
  const lock::Target* old = find_target(before, label);
  const lock::Target* next = find_target(after, label);
  return lock::changes_between(old != nullptr ? old->packages : none, next != nullptr ? next->packages : none);
}

std::vector<SharedChanges> shared_changes(const Strings& labels,
                                          const std::function<std::vector<Strings>(const std::string&)>& rows_of) {
  std::vector<Strings> rows;
  std::map<Strings, Strings> targets;
  for (const std::string& label : labels) {
    for (const Strings& row : rows_of(label)) {
      if (!targets.contains(row)) rows.push_back(row);
      if (!contains(targets[row], label)) targets[row].push_back(label);
    }
  }
  std::vector<SharedChanges> groups;
  for (const Strings& row : rows) {
    const auto group = std::ranges::find(groups, targets[row], &SharedChanges::targets);
    group != groups.end() ? group->rows.push_back(row) : groups.push_back({targets[row], {row}});
  }
  std::ranges::stable_sort(groups, std::greater(), [](const SharedChanges& group) { return group.targets.size(); });
  return groups;
}

std::string heading_of(const SharedChanges& changes, const Strings& labels) {
  return labels.size() > 1 && changes.targets == labels ? "All targets" : join(changes.targets, ", ");
}

Value changes_json(const lock::Lockfile& before, const lock::Lockfile& after) {
  Value changes = Value::list();
  for (const std::string& label : target_labels(before, after)) {
    const lock::Target* target = find_target(find_target(after, label) != nullptr ? after : before, label);
    for (const lock::Change& change : changes_of(before, after, label)) {
      Value entry = Value::map()
                        .set("target", target->name)
                        .set("name", change.either().name)
                        .set("kind", to_string(change.either().kind()));
      entry.set("before", change.before != nullptr ? Value(change.before->version) : Value());
      entry.set("after", change.after != nullptr ? Value(change.after->version) : Value());
      changes.push(entry.set_if_any("environment",
                                    target->environment == manifest::default_environment ? "" : target->environment));
    }
  }
  return changes;
}

void print_changes(const std::vector<lock::Package>& before, const std::vector<lock::Package>& after) {
  if (!before.empty()) print_table(rows_of(lock::changes_between(before, after)), "  ");
}

void print_changes(const lock::Lockfile& before, const lock::Lockfile& after) {
  const Strings labels = target_labels({}, after);
  const auto rows = [&](const std::string& label) {
    return find_target(before, label) != nullptr ? rows_of(changes_of(before, after, label)) : std::vector<Strings>();
  };
  for (const SharedChanges& changes : shared_changes(labels, rows)) {
    if (labels.size() > 1) print(heading_of(changes, labels) + ":\n");
    print_table(changes.rows, "  ");
  }
}

}  // namespace gpuenv::cli
