// Defines the command `diff`, which compares two lockfiles for the reviewer of a pull request.
#include <fmt/core.h>

#include "changes.hpp"
#include "gpuenv/lock/graph.hpp"
#include "gpuenv/workflow/diff.hpp"
#include "options.hpp"
#include "packages.hpp"

namespace gpuenv::cli {
namespace {

/// Returns a table's cell with the package's version, and whatever else tells it from the package on the other side.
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

/// Returns a target's stack, and the oldest driver that it runs on.
std::string describe(const lock::Target* target) {
  if (target == nullptr) return "not locked";
  const std::string stack = describe_stack(*target);
  return (stack.empty() ? "no stack" : stack) +
         (target->needs.driver ? ", for driver " + target->needs.driver->str() + " or newer" : "");
}

/// Returns a section for each set of targets that have changes in common, with the change of their stack and a table of
/// the changed packages.
std::string as_markdown(const lock::Lockfile& before, const lock::Lockfile& after) {
  // A row of two cells is the stack's change, and one of four is a package's.
  const auto rows_of = [&](const std::string& label) {
    std::vector<Strings> rows{{describe(find_target(before, label)), describe(find_target(after, label))}};
    if (rows.front().front() == rows.front().back()) rows.clear();
    for (const lock::Change& change : changes_of(before, after, label)) {
      rows.push_back({"`" + change.either().name + "`", to_string(change.either().kind()),
                      cell(change.before, change.after), cell(change.after, change.before)});
    }
    return rows;
  };
  const Strings labels = target_labels(before, after);
  Strings sections;
  for (const SharedChanges& changes : shared_changes(labels, rows_of)) {
    std::string text = "### " + heading_of(changes, labels) + "\n\n";
    std::string table;
    for (const Strings& row : changes.rows) {
      if (row.size() == 2) text += fmt::format("- Before: {}\n- After: {}\n\n", row.front(), row.back());
      if (row.size() > 2) table += "| " + join(row, " | ") + " |\n";
    }
    sections.push_back(
        text + (table.empty() ? "" : "| Package | Kind | Before | After |\n| --- | --- | --- | --- |\n" + table));
  }
  return sections.empty() ? "The packages are the same.\n" : join(sections, "\n");
}

int run_diff(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const std::string old = arguments.has("OLD") ? arguments.value("OLD") : "HEAD";
  const std::string next = arguments.value("NEW");
  const auto read = [&](const std::string& what) {
    if (workflow::names_lockfile(what)) return lock::read_lockfile(what);
    const fs::path file = lock::path_beside(project_file(arguments));
    return what.empty() ? lock::read_lockfile(file) : workflow::lockfile_at(what, file, invocation.settings);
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

Command diff_command() {
  return {"diff",
          "Show how two lockfiles differ, as Markdown for a pull request",
          {{"OLD", "", "The old lockfile, as a path or a git revision (default: HEAD)"},
           {"NEW", "", "The new lockfile, as a path or a git revision (default: the project's lockfile)"},
           {"-f,--file", "FILE", "The project's manifest or lockfile (default: gpuenv.yaml)"},
           json_option()},
          {"gpuenv diff main", "gpuenv diff old.lock new.lock"},
          run_diff};
}

}  // namespace gpuenv::cli
