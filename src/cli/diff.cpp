#include <fmt/core.h>

#include <set>

#include "gpuenv/lock/graph.hpp"
#include "shared.hpp"

namespace gpuenv::cli {
namespace {

Strings target_names(const lock::Lockfile& before, const lock::Lockfile& after) {
  Strings names;
  for (const lock::Lockfile* lock : {&after, &before}) {
    for (const lock::Target& target : lock->targets) {
      if (!contains(names, target.name)) names.push_back(target.name);
    }
  }
  return names;
}

/// A lock that did not exist at that revision is empty.
lock::Lockfile lock_at(const std::string& revision, const fs::path& file, const os::Environment& environment) {
  const auto git = [&](Strings arguments) {
    arguments.insert(arguments.begin(), "git");
    return os::run({std::move(arguments), environment, fs::absolute(file).parent_path()});
  };
  if (revision.starts_with('-') || !git({"rev-parse", "--verify", "--quiet", revision + "^{commit}"}).ok()) {
    throw Error(Failure::input, "'" + revision + "' is neither a lock nor a git revision here");
  }
  const std::string name = revision + ":./" + file.filename().string();
  const os::Outcome shown = git({"cat-file", "blob", name});
  return shown.ok() ? lock::parse_lockfile(parse_yaml(shown.output, name)) : lock::Lockfile();
}

/// The version, and whatever else tells it from the other side.
std::string cell(const lock::Package* package, const lock::Package* other) {
  if (package == nullptr) return "";
  std::string text = package->version;
  if (other != nullptr && other->version == package->version) {
    text += " " + (other->build_string() != package->build_string() ? package->build_string()
                   : other->file != package->file                   ? package->file
                                                                    : "sha256 " + package->sha256.hex().substr(0, 12));
  }
  if (other != nullptr && other->source_path() != package->source_path()) text += " from " + package->source_path();
  return "`" + replace_all(replace_all(text, "`", "'"), "|", "\\|") + "`";
}

std::string describe(const lock::Lockfile& lock, const std::string& name) {
  for (const lock::Target& target : lock.targets) {
    if (target.name != name) continue;
    const std::string stack = describe_stack(target);
    return (stack.empty() ? "no stack" : stack) +
           (target.needs.driver ? ", for driver " + target.needs.driver->str() + " or newer" : "");
  }
  return "no such target";
}

std::string as_markdown(const lock::Lockfile& before, const lock::Lockfile& after) {
  Strings sections;
  for (const std::string& name : target_names(before, after)) {
    std::string rows;
    for (const lock::Change& change : lock::changes_between(packages_of(before, name), packages_of(after, name))) {
      rows += fmt::format("| `{}` | {} | {} | {} |\n", change.either().name, to_string(change.either().kind()),
                          cell(change.before, change.after), cell(change.after, change.before));
    }
    std::string text;
    if (describe(before, name) != describe(after, name)) {
      text += fmt::format("- Before: {}\n- After: {}\n\n", describe(before, name), describe(after, name));
    }
    if (!rows.empty()) text += "| Package | Kind | Before | After |\n| --- | --- | --- | --- |\n" + rows;
    if (!text.empty()) sections.push_back("### " + name + "\n\n" + text);
  }
  return sections.empty() ? "The packages are the same.\n" : join(sections, "\n");
}

int run_diff(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const std::string old = arguments.has("OLD") ? arguments.value("OLD") : "HEAD";
  const std::string next = arguments.value("NEW");
  const auto read = [&](const std::string& what) {
    if (!what.empty() && (fs::is_regular_file(what) || what.ends_with(".lock"))) return lock::read_lockfile(what);
    const fs::path file = lock::path_beside(project_file(arguments));
    return what.empty() ? lock::read_lockfile(file) : lock_at(what, file, invocation.settings.environment);
  };
  const lock::Lockfile before = read(old);
  const lock::Lockfile after = read(next);
  if (invocation.json()) {
    print_json(Value::map().set("changes", changes_json(before, after)));
  } else {
    print(as_markdown(before, after));
  }
  return 0;
}

}  // namespace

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

Command diff_command() {
  return {"diff",
          "Show how two locks differ, as Markdown for a pull request",
          {{"OLD", "", "A lock, or a git revision of the project's (default: HEAD)"},
           {"NEW", "", "The same (default: the project's lock as it is)"},
           {"-f,--file", "FILE", "The project's manifest or lock (default: gpuenv.yaml)"},
           json_option()},
          {"gpuenv diff main", "gpuenv diff old.lock new.lock"},
          run_diff};
}

}  // namespace gpuenv::cli
