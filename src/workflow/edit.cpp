#include "gpuenv/manifest/edit.hpp"

#include <algorithm>

#include "gpuenv/os/files.hpp"
#include "gpuenv/workflow/project.hpp"

namespace gpuenv::workflow {
namespace {

bool is_stack_key(const std::string& name) {
  return name == "python" || contains(recipe::component_names(), name);
}

/// The package that an item of a list, or a word on the command line, is about. For a path or an address without a
/// name, that itself.
std::string subject_of(std::string_view text) {
  text = trim(text);
  if (contains(text, "::")) text = cut(text, "::").second;
  if (text.starts_with("-e ")) text = trim(text.substr(3));
  const std::string_view name = text.substr(0, text.find_first_of(" =<>!~[;@("));
  return is_word(name, "._-") && is_alnum(name.front()) ? python::normalize_name(name) : std::string(text);
}

manifest::Editor::Test is_about(const std::string& subject, const recipe::Book& book) {
  return [subject, &book](const Value& item) {
    const std::string other = subject_of((item.is_map() ? item["name"] : item).text_or(""));
    return other == subject || (book.framework(other) != nullptr && book.framework(other) == book.framework(subject));
  };
}

void add(manifest::Editor& editor, const std::string& text, bool conda, const recipe::Book& book) {
  const std::string subject = subject_of(text);
  const manifest::Editor::Test is_same = is_about(subject, book);
  if (is_stack_key(subject)) {
    std::string_view version = trim(std::string_view(text).substr(subject.size()));
    if (version.starts_with('=')) version.remove_prefix(version.starts_with("==") ? 2 : 1);
    editor.set(subject, !version.empty() ? std::string(version) : subject == "python" ? "3" : "true");
  } else if (conda || contains(text, "::")) {
    editor.put_item("conda", text, is_same);
  } else if (book.framework(subject) != nullptr && !contains(text, "@")) {
    editor.put_item("framework", text, is_same);
  } else {
    editor.put_item("pip", text, [&](const Value& item) {
      // Replacing such an item would move a private project to the public index.
      if (is_same(item) && item.is_map()) {
        throw item.error(subject + " has a source of its own; change its version by hand");
      }
      return is_same(item);
    });
  }
}

void remove(manifest::Editor& editor, const std::string& text, const recipe::Book& book) {
  const std::string subject = subject_of(text);
  Strings listed;
  bool found = is_stack_key(subject) && editor.document()[subject].present();
  if (found) editor.set(subject, "");
  for (const char* key : {"framework", "pip", "conda"}) {
    found = editor.remove_items(key, is_about(subject, book)) || found;
    for (const Value& item : editor.document()[key].items()) {
      listed.push_back(subject_of((item.is_map() ? item["name"] : item).text_or("")));
    }
  }
  if (found) return;
  const std::string nearest = did_you_mean(subject, listed);
  throw Error(Failure::input, "the manifest does not list '" + text + "'")
      .with_hint(nearest.empty() ? "'gpuenv why " + shell_quote(text) + "' shows what brings a package in" : nearest);
}

/// A framework or a component stands for all its packages.
Strings locked_names(const Strings& asked, const lock::Lock& lock, const recipe::Book& book) {
  Strings names;
  Strings all;
  for (const std::string& text : asked) {
    const std::size_t before = names.size();
    const std::string subject =
        book.framework(text) != nullptr ? book.framework(text)->name : python::normalize_name(text);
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

}  // namespace

manifest::Manifest read_project(const fs::path& file, Reporter& reporter) {
  if (!interop::is_importable(file)) return manifest::read_manifest(file);
  const interop::Imported imported = interop::import_file(file, file.parent_path());
  for (const std::string& guess : imported.guessed) reporter.note("Assuming " + guess);
  if (!imported.dropped.empty()) {
    reporter.note("Leaving out " + counted(imported.dropped.size(), "item") + ", which 'gpuenv import --dry-run " +
                  shell_quote(file.string()) + "' lists");
  }
  return manifest::parse_manifest(parse_yaml(imported.manifest, file.string() + ", as imported"), file);
}

EditResult edit_project(const fs::path& file, const Edit& edit, const Settings& settings, Reporter& reporter) {
  const bool is_update = edit.kind == Edit::Kind::update;
  manifest::Manifest manifest = is_update ? read_project(file, reporter) : manifest::read_manifest(file);
  EditResult result;
  if (fs::exists(lock::path_beside(file))) result.before = lock::read_lock(lock::path_beside(file));
  LockOptions options{.refresh = is_update, .dry_run = true, .unpin_all = is_update && edit.packages.empty()};
  if (is_update && result.before) options.unpinned = locked_names(edit.packages, *result.before, *manifest.book);

  std::string edited;
  if (!is_update) {
    manifest::Editor editor(os::read_file(file), file.string());
    for (const std::string& text : edit.packages) {
      edit.kind == Edit::Kind::add ? add(editor, text, edit.conda, *manifest.book)
                                   : remove(editor, text, *manifest.book);
    }
    edited = editor.bytes();
    manifest = manifest::parse_manifest(editor.document(), file);
  }
  result.after = lock_manifest(manifest, options, settings, reporter);
  if (edit.dry_run) return result;
  if (!is_update) {
    const fs::path real = fs::canonical(file);
    const fs::perms permissions = fs::status(real).permissions();
    os::replace_file(real, edited, os::Durability::durable);
    fs::permissions(real, permissions);
  }
  if (result.after.changed) {
    os::replace_file(result.after.file, lock::format_lock(result.after.lock), os::Durability::durable);
  }
  return result;
}

}  // namespace gpuenv::workflow
