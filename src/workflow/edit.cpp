#include <algorithm>

#include "gpuenv/os/files.hpp"
#include "gpuenv/os/user_files.hpp"
#include "gpuenv/workflow/project.hpp"
#include "manifest_edits.hpp"

namespace gpuenv::workflow {
namespace {

/// A framework or a component stands for all its packages.
Strings locked_names(const Strings& asked, const lock::Lockfile& lock, const recipe::RecipeIndex& recipes) {
  Strings names;
  Strings all;
  for (const std::string& text : asked) {
    const std::size_t before = names.size();
    const std::string subject =
        recipes.framework(text) != nullptr ? recipes.framework(text)->name : python::normalize_name(text);
    for (const lock::Target& target : lock.targets) {
      if (const lock::Part* part = target.part(subject)) {
        names.insert(names.end(), part->packages.begin(), part->packages.end());
      }
      for (const lock::Package& package : target.packages) {
        all.push_back(package.name);
        if (python::normalize_name(package.name) == subject) names.push_back(package.name);
      }
    }
    if (names.size() == before) {
      throw Error(Failure::input, "the lock has no package '" + text + "'").with_hint(did_you_mean(text, all));
    }
  }
  return names;
}

/// Solving takes long, so nothing is locked meanwhile. Nothing is returned, and nothing written, if the manifest or the
/// lockfile has changed by the end.
std::optional<EditResult> try_to_edit(const fs::path& file, const Edit& edit, const Settings& settings,
                                      Reporter& reporter) {
  const bool is_update = edit.kind == Edit::Kind::update;
  const std::string original = os::try_read_file(file).value_or("");
  manifest::Manifest manifest = is_update ? read_project(file, reporter) : manifest::read_manifest(file);
  EditResult result;
  if (fs::exists(lock::path_beside(file))) result.before = lock::read_lockfile(lock::path_beside(file));
  LockOptions options{.refresh = is_update, .dry_run = true, .unpin_all = is_update && edit.packages.empty()};
  if (is_update && result.before) options.unpinned = locked_names(edit.packages, *result.before, *manifest.recipes);

  std::string edited = original;
  if (!is_update) {
    manifest::Editor editor(original, file.string());
    for (const std::string& text : edit.packages) {
      edit.kind == Edit::Kind::add ? add_package(editor, text, edit.conda, *manifest.recipes)
                                   : remove_package(editor, text, *manifest.recipes);
    }
    edited = editor.bytes();
    manifest = manifest::parse_manifest(editor.document(), file);
  }
  result.after = lock_manifest(manifest, options, settings, reporter);
  if (edit.dry_run) return result;

  const os::DirectoryLock turn(os::real_directory_of(file));
  if (os::try_read_file(result.after.file) != result.after.replaced ||
      !(edited == original ? os::try_read_file(file) == original : os::save_if_unchanged(file, original, edited))) {
    return std::nullopt;
  }
  if (result.after.changed) os::save_file(result.after.file, lock::format_lockfile(result.after.lock));
  return result;
}

}  // namespace

manifest::Manifest imported_manifest(const interop::Imported& imported, const fs::path& file) {
  const Value document = parse_yaml(imported.manifest, file.string() + ", as imported");
  manifest::Manifest manifest = manifest::parse_manifest(document, file);
  if (!document["indexes"].present()) return manifest;
  // Earlier releases imported no `indexes`, and their lockfiles stay fresh.
  Value former = Value::map();
  for (const Value& member : document.members()) {
    if (member.key() != "indexes") former.set(member.key(), member);
  }
  manifest.former_fingerprint = manifest::parse_manifest(former, file).fingerprint;
  return manifest;
}

manifest::Manifest read_project(const fs::path& file, Reporter& reporter) {
  if (!interop::is_importable(file)) return manifest::read_manifest(file);
  const interop::Imported imported = interop::import_file(file, file.parent_path(), interop::Secrets::keep);
  for (const std::string& guess : imported.guessed) reporter.note("Assuming " + guess);
  if (!imported.dropped.empty()) {
    reporter.note("Leaving out " + counted(imported.dropped.size(), "item") + ", which 'gpuenv import --dry-run " +
                  shell_quote(file.string()) + "' lists");
  }
  for (const std::string& warning : imported.warnings) reporter.warn(warning);
  return imported_manifest(imported, file);
}

EditResult edit_project(const fs::path& file, const Edit& edit, const Settings& settings, Reporter& reporter) {
  // Of the commands that run at once, one succeeds in each round.
  constexpr int most_rounds = 32;
  for (int round = 0; round < most_rounds; ++round) {
    if (auto result = try_to_edit(file, edit, settings, reporter)) return std::move(*result);
    reporter.note(file.string() + " or its lockfile was changed meanwhile; solving again");
  }
  throw Error(Failure::other, file.string() + " keeps changing, so nothing was written");
}

}  // namespace gpuenv::workflow
