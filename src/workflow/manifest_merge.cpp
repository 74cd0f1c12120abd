// The merge starts from our side of the text, and repeats on it what their side has done to the common ancestor. The
// markers alone cannot tell a line that one side has added from one that the other has removed, so git is asked for
// that.
#include "manifest_merge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "gpuenv/build/git.hpp"
#include "gpuenv/manifest/document.hpp"
#include "gpuenv/manifest/open_editor.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/os/user_files.hpp"
#include "gpuenv/python/pyproject.hpp"
#include "manifest_edits.hpp"
#include "merge_conflicts.hpp"

namespace gpuenv::workflow {
namespace {

using manifest::KeyPath;
using Leaves = std::map<KeyPath, Value>;

bool is_set_of_names(const KeyPath& path) {
  return (contains({"pip", "conda", "framework", "constraints", "overrides"}, path.back()) && path.size() != 2) ||
         (path.back() == "groups" && path.size() == 3);
}

/// Lists every value that is not a map with members. An empty target or environment means something too.
void add_leaves(const Value& value, const KeyPath& path, Leaves& leaves) {
  const bool is_section = path.size() == 2 && (path.front() == "targets" || path.front() == "environments");
  if (is_section) leaves[path] = Value::map();
  if (!value.is_map() || (!path.empty() && is_set_of_names(path))) {
    if (value.present()) leaves[path] = value;
    return;
  }
  for (const Value& member : value.members()) add_leaves(member, manifest::below(path, member.key()), leaves);
}

Leaves leaves_of(const std::string& text, const fs::path& file) {
  Leaves leaves;
  if (const Value document = manifest::parse_document(text, file); document.present()) add_leaves(document, {}, leaves);
  return leaves;
}

bool has_item(const Value& list, const Value& item) {
  return std::ranges::any_of(list.items(), [&](const Value& each) { return to_json(each) == to_json(item); });
}

/// Returns the entries that a list has for one package.
std::string entries_for(const std::string& package, const Value& list) {
  std::string text;
  for (const Value& item : list.items()) text += package_of(item) == package ? to_json(item) : "";
  return text;
}

class Merge {
 public:
  Merge(const std::string& ancestor, const std::string& ours, const std::string& theirs, const fs::path& file)
      : editor_(manifest::open_editor(ours, file)),
        ancestor_(leaves_of(ancestor, file)),
        ours_(leaves_of(ours, file)),
        theirs_(leaves_of(theirs, file)),
        had_dev_(has_dev(manifest::parse_document(ours, file)) || has_dev(manifest::parse_document(theirs, file))) {}

  /// Returns the merged file, or throws Failure::input.
  std::string run() {
    std::set<KeyPath> paths;
    for (const Leaves* side : {&ours_, &theirs_}) {
      for (const auto& leaf : *side) paths.insert(leaf.first);
    }
    // A section comes last, since it exists once anything has been put into it.
    for (auto path = paths.rbegin(); path != paths.rend(); ++path) {
      is_set_of_names(*path) ? merge_list(*path) : merge_value(*path);
    }
    // One side may have spelled the default environment out, while the other has relied on its having the group `dev`.
    if (had_dev_ && !has_dev(editor_->document()) && !ancestor_has_dev_group()) {
      editor_->put_item({"environments", manifest::default_environment, "groups"}, "dev",
                        [](const Value&) { return false; });
    }
    return editor_->bytes();
  }

 private:
  [[nodiscard]] bool has_dev(const Value& document) const {
    return contains(manifest::parse_manifest(document, editor_->file()).environments.front().groups, "dev");
  }

  [[nodiscard]] bool ancestor_has_dev_group() const {
    return std::ranges::any_of(ancestor_, [](const auto& leaf) {
      return leaf.second.present() && leaf.first.size() > 1 && leaf.first[0] == "groups" && leaf.first[1] == "dev";
    });
  }

  static Error undecided(const std::string& what) { return {Failure::input, "the two sides differ on " + what}; }

  void merge_list(const KeyPath& path) {
    const auto is_ours_to_keep = [&](const std::string& package) {
      const std::string old = entries_for(package, ancestor_[path]);
      const std::string ours = entries_for(package, ours_[path]);
      const std::string theirs = entries_for(package, theirs_[path]);
      if (theirs != old && ours != old && ours != theirs) throw undecided(package);
      return theirs == old || ours == theirs;
    };
    for (const Value& item : ours_[path].items()) {
      if (is_ours_to_keep(package_of(item)) || has_item(theirs_[path], item)) continue;
      editor_->remove_items(path, [&](const Value& each) { return to_json(each) == to_json(item); });
    }
    for (const Value& item : theirs_[path].items()) {
      if (is_ours_to_keep(package_of(item)) || has_item(ours_[path], item)) continue;
      editor_->put_item(path, item.text(), [](const Value&) { return false; });
    }
  }

  void merge_value(const KeyPath& path) {
    const Value& theirs = theirs_[path];
    if (to_json(theirs) == to_json(ancestor_[path]) || to_json(theirs) == to_json(ours_[path])) return;
    if (theirs.is_map() && !editor_->at(path).key().empty()) return;
    if (to_json(ours_[path]) != to_json(ancestor_[path]) || theirs.is_map() || theirs.is_list() ||
        ours_[path].is_map()) {
      throw undecided("'" + join(path, ".") + "'");
    }
    editor_->set(path, theirs.text_or(""));
  }

  std::unique_ptr<manifest::Editor> editor_;
  Leaves ancestor_;
  Leaves ours_;
  Leaves theirs_;
  bool had_dev_;
};

/// The editor cannot carry a comment over, so one that only their side has added, or that ours has and the result
/// lacks, leaves the merge to the user.
void require_comments_kept(const std::vector<Hunk>& hunks, const std::string& ancestor, const std::string& merged) {
  for (const Hunk& hunk : hunks) {
    for (const std::string& line :
         hunk.ours == hunk.theirs ? Strings() : split(join(hunk.ours, "\n") + "\n" + join(hunk.theirs, "\n"), '\n')) {
      const std::string spaced = " " + line;
      const std::string_view comment = trim(cut(spaced, " #").second);
      if (!contains(ancestor, comment) && !contains(merged, comment)) {
        throw Error(Failure::input, "a comment would be lost");
      }
    }
  }
}

/// Describes what a pyproject.toml holds besides the manifest.
std::string rest_of_pyproject(const std::string& bytes) {
  const Value pyproject = python::parse_toml(decode_text(bytes), "", python::KeyOrder::sorted);
  std::string rest;
  for (const Value& table : pyproject.members()) {
    if (table.key() == "dependency-groups") continue;
    const bool is_shared = table.key() == "project" || table.key() == "tool";
    for (const Value& member : is_shared ? table.members() : std::span(&table, 1)) {
      if (!contains({"dependencies", "optional-dependencies", "gpuenv"}, member.key())) {
        rest += member.key() + to_json(member);
      }
    }
  }
  return rest;
}

}  // namespace

void settle_manifest(const fs::path& file, const Settings& settings, Reporter& reporter) {
  const std::string original = os::try_read_file(file).value_or("");
  const std::string text = decode_text(original);
  const bool may_be_manifest =
      file.extension() == ".yaml" || file.extension() == ".yml" || manifest::is_pyproject_manifest(file);
  if (!has_conflict_markers(text) || !may_be_manifest) return;
  const std::vector<Hunk> hunks = split_at_conflicts(text);
  std::string merged;
  try {
    const os::Outcome shown = build::run_git({"cat-file", "blob", ":1:./" + file.filename().string()},
                                             fs::absolute(file).parent_path(), settings.environment);
    if (!shown.ok()) throw Error(Failure::input, "git has no merge of this file under way");
    const std::string ancestor = decode_text(shown.output);
    std::string ours = text_of(hunks, &Hunk::ours);
    if (contains(original, "\r\n")) ours = replace_all(ours, "\n", "\r\n");
    if (original.starts_with("\xEF\xBB\xBF")) ours.insert(0, original, 0, 3);
    merged = Merge(ancestor, ours, text_of(hunks, &Hunk::theirs), file).run();
    require_comments_kept(hunks, ancestor, merged);
    if (manifest::is_pyproject(file) && rest_of_pyproject(merged) != rest_of_pyproject(text_of(hunks, &Hunk::theirs))) {
      throw Error(Failure::input, "the two sides differ outside the manifest's keys");
    }
  } catch (const Error& error) {
    if (error.failure() == Failure::interrupted) throw;
    const int line = static_cast<int>(hunks.front().ours.size()) + 1;
    throw Error(Failure::input, fmt::format("not valid {}: this is a merge-conflict marker",
                                            manifest::is_pyproject(file) ? "TOML" : "YAML"))
        .at(Origin{file.string(), text}.locate(line))
        .with_hint(fmt::format(
            "resolve the conflicts by hand, and then run 'gpuenv lock' again; gpuenv cannot, since {}", error.what()));
  }
  if (os::save_if_unchanged(file, original, merged)) {
    reporter.note("Settled the conflicts in " + file.string() + " with the changes of both sides");
  }
}

}  // namespace gpuenv::workflow
