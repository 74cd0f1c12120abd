#include "manifest_merge.hpp"

#include <algorithm>

#include "gpuenv/build/git.hpp"
#include "gpuenv/manifest/document.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/os/user_files.hpp"
#include "manifest_edits.hpp"
#include "merge_conflicts.hpp"

namespace gpuenv::workflow {
namespace {

/// Returns the package that a line lists as "- name" or as "name", with a comma. Any other line gives an empty string.
std::string package_on(const std::string& line, const fs::path& file) {
  std::string_view text = trim(cut(line, " #").first);
  if (manifest::is_pyproject(file) ? !text.starts_with('"') || !text.ends_with("\",") : !text.starts_with("- "))
    return "";
  text = manifest::is_pyproject(file) ? text.substr(0, text.size() - 1) : trim(text.substr(2));
  if (text.size() > 1 && (text.front() == '"' || text.front() == '\'')) text = text.substr(1, text.size() - 2);
  return text.empty() || text.starts_with('{') ? "" : subject_of(text);
}

/// Returns the lines of both sides in alphabetical order, or nothing unless each lists a package of its own. Lines that
/// the sides have in common at either end stay where they are.
std::optional<Strings> both_sides(Hunk hunk, const fs::path& file, Strings& added) {
  Strings& ours = hunk.ours;
  Strings& theirs = hunk.theirs;
  const auto [our_begin, their_begin] = std::ranges::mismatch(ours, theirs);
  const auto [our_end, their_end] = std::mismatch(ours.rbegin(), std::reverse_iterator(our_begin), theirs.rbegin(),
                                                  std::reverse_iterator(their_begin));
  Strings lines(our_begin, our_end.base());
  std::copy_if(their_begin, their_end.base(), std::back_inserter(lines),
               [&](const std::string& line) { return !contains(lines, line); });
  Strings packages;
  for (const std::string& line : lines) {
    const std::string package = package_on(line, file);
    const bool is_on_both = contains(ours, line) && contains(theirs, line);
    if (package.empty() || contains(packages, package)) return std::nullopt;
    packages.push_back(package);
    if (!is_on_both) added.push_back(package);
  }
  std::ranges::stable_sort(lines, {}, [&](const std::string& line) { return package_on(line, file); });
  lines.insert(lines.begin(), ours.begin(), our_begin);
  lines.insert(lines.end(), our_end.base(), ours.end());
  return lines;
}

/// Lists the items of every list in a document, each with the keys that lead to it.
void list_packages(const Value& value, const std::string& keys, Strings& found) {
  if (value.is_map()) {
    for (const Value& member : value.members()) list_packages(member, keys + member.key() + " ", found);
  } else {
    for (const Value& item : value.items()) found.push_back(keys + to_json(item));
  }
}

/// The markers do not tell a line that one side has added from one that the other has removed, but the ancestor does.
bool has_removed_nothing(const std::string& ancestor, const std::vector<Hunk>& hunks, const fs::path& file) {
  const auto packages_in = [&](const std::string& text) {
    Strings found;
    list_packages(manifest::parse_document(text, file), "", found);
    return found;
  };
  const Strings ours = packages_in(text_of(hunks, &Hunk::ours));
  const Strings theirs = packages_in(text_of(hunks, &Hunk::theirs));
  return std::ranges::all_of(packages_in(ancestor),
                             [&](const std::string& old) { return contains(ours, old) == contains(theirs, old); });
}

}  // namespace

void settle_added_packages(const fs::path& file, const Settings& settings, Reporter& reporter) {
  const std::string original = os::try_read_file(file).value_or("");
  if (!has_conflict_markers(original) || !os::find_program("git", settings.environment)) return;
  const os::Outcome shown = build::run_git({"cat-file", "blob", ":1:./" + file.filename().string()},
                                           fs::absolute(file).parent_path(), settings.environment);
  if (!shown.ok()) return;
  const std::string ancestor = decode_text(shown.output);
  const std::vector<Hunk> hunks = split_at_conflicts(decode_text(original));
  std::string text = original.starts_with("\xEF\xBB\xBF") ? original.substr(0, 3) : "";
  Strings added;
  for (const Hunk& hunk : hunks) {
    const std::optional<Strings> lines = both_sides(hunk, file, added);
    if (!lines) return;
    for (const std::string& line : *lines) text += line + (contains(original, "\r\n") ? "\r\n" : "\n");
  }
  try {
    if (!has_removed_nothing(ancestor, hunks, file)) return;
    manifest::parse_manifest(manifest::parse_document(text, file), file);
  } catch (const Error&) {
    return;
  }
  if (os::save_if_unchanged(file, original, text)) {
    reporter.note("Settled the conflicts in " + file.string() + " by keeping " + listed(added));
  }
}

}  // namespace gpuenv::workflow
