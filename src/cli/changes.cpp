#include "changes.hpp"

#include "console.hpp"
#include "gpuenv/lock/graph.hpp"

namespace gpuenv::cli {

Strings target_names(const lock::Lockfile& before, const lock::Lockfile& after) {
  Strings names;
  for (const lock::Lockfile* lock : {&after, &before}) {
    for (const lock::Target& target : lock->targets) {
      if (!contains(names, target.name)) names.push_back(target.name);
    }
  }
  return names;
}

const std::vector<lock::Package>& packages_of(const lock::Lockfile& lock, const std::string& target) {
  static const std::vector<lock::Package> none;
  for (const lock::Target& each : lock.targets) {
    if (each.name == target) return each.packages;
  }
  return none;
}

Value changes_json(const lock::Lockfile& before, const lock::Lockfile& after) {
  Value changes = Value::list();
  for (const std::string& name : target_names(before, after)) {
    for (const lock::Change& change : lock::changes_between(packages_of(before, name), packages_of(after, name))) {
      Value entry = Value::map()
                        .set("target", name)
                        .set("name", change.either().name)
                        .set("kind", to_string(change.either().kind()));
      entry.set("before", change.before != nullptr ? Value(change.before->version) : Value());
      changes.push(entry.set("after", change.after != nullptr ? Value(change.after->version) : Value()));
    }
  }
  return changes;
}

void print_changes(const std::vector<lock::Package>& before, const std::vector<lock::Package>& after) {
  if (before.empty()) return;
  std::vector<Strings> rows;
  for (const auto& [old, next] : lock::changes_between(before, after)) {
    if (old == nullptr) {
      rows.push_back({"+", next->name, next->version});
    } else if (next == nullptr) {
      rows.push_back({"-", old->name, old->version});
    } else {
      rows.push_back({"~", next->name,
                      old->version + (old->version == next->version ? ", another build" : " to " + next->version)});
    }
  }
  print_table(rows, "  ");
}

}  // namespace gpuenv::cli
