#include "gpuenv/workflow/edit.hpp"

#include <algorithm>

#include "gpuenv/manifest/document.hpp"
#include "gpuenv/manifest/open_editor.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/os/user_files.hpp"
#include "gpuenv/workflow/behind.hpp"
#include "gpuenv/workflow/create.hpp"
#include "gpuenv/workflow/project.hpp"
#include "ownership.hpp"
#include "previous_lockfile.hpp"

namespace gpuenv::workflow {
namespace {

/// Returns the locked packages that `update` was asked for. A framework or a component stands for all its packages.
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
      throw Error(Failure::input, "the lockfile has no package '" + text + "'").with_hint(did_you_mean(text, all));
    }
  }
  return names;
}

/// A pyproject.toml that lists `-e .` is both the manifest and a package, whose requirements on disk are the old ones
/// until the edit is saved. The manifest has the new ones itself, so the edit is tried without that package.
bool leave_out_own_package(manifest::Manifest& manifest) {
  if (!manifest::is_pyproject(manifest.file)) return false;
  std::size_t removed = 0;
  const auto leave_out = [&](manifest::Requirements& requirements) {
    removed += std::erase_if(requirements.direct, [](const auto& each) { return each.location == "."; });
  };
  for (manifest::Environment& environment : manifest.environments) {
    leave_out(environment.requirements);
    for (manifest::Target& target : environment.targets) leave_out(target.requirements);
  }
  return removed > 0;
}

/// Puts that package back into the solution of a dry run, so that it does not show as removed.
void restore_own_package(lock::Lockfile& solution, const lock::Lockfile& before) {
  for (lock::Target& target : solution.targets) {
    const auto old = std::ranges::find(before.targets, target.label(), &lock::Target::label);
    if (old == before.targets.end()) continue;
    std::ranges::copy_if(old->packages, std::back_inserter(target.packages),
                         [](const lock::Package& each) { return each.location() == "."; });
    lock::sort_packages(target.packages);
  }
}

/// Makes one attempt at an edit. Solving is slow, so no file lock is held meanwhile. If another command has changed the
/// manifest or the lockfile by the end, this writes nothing and returns nothing.
std::optional<EditResult> try_to_edit(const fs::path& file, const Edit& edit, const Settings& settings,
                                      Reporter& reporter) {
  const bool is_update = edit.kind == Edit::Kind::update;
  const std::string original = os::try_read_file(file).value_or("");
  if (!is_update && manifest::is_pyproject(file) && fs::exists(file) && !manifest::is_pyproject_manifest(file)) {
    throw Error(Failure::input, file.string() + " is not a manifest").with_hint("add the line [tool.gpuenv] to it");
  }
  manifest::Manifest manifest = is_update ? read_project(file, reporter) : manifest::read_manifest(file);
  EditResult result{PreviousLockfile::read(lock::path_beside(file)).lock};
  LockOptions options{
      .refresh = is_update, .dry_run = true, .unpin_all = is_update && edit.packages.empty(), .keeps_machine = true};
  if (is_update && result.before) options.unpinned = locked_names(edit.packages, *result.before, *manifest.recipes);

  std::string edited = original;
  if (!is_update) {
    const auto editor = manifest::open_editor(original, file);
    apply_edit(*editor, edit, manifest, result.before.value_or(lock::Lockfile()), reporter);
    edited = editor->bytes();
    manifest = manifest::parse_manifest(editor->document(), file);
  }
  const bool is_also_package = edited != original && leave_out_own_package(manifest);
  result.after = lock_manifest(manifest, options, settings, reporter);
  if (edit.dry_run) {
    if (is_also_package && result.before) restore_own_package(result.after.lock, *result.before);
    return result;
  }
  if (is_also_package) result.after.changed = false;
  if (!save_with_lockfile(file, original, edited, result.after)) return std::nullopt;
  if (is_also_package) {
    try {
      result.after = lock_manifest(manifest::read_manifest(file), {.keeps_machine = true}, settings, reporter);
    } catch (const Error&) {
      static_cast<void>(os::save_if_unchanged(file, edited, original));
      throw;
    }
  }
  return result;
}

std::optional<install::Outcome> update_one(CreateOptions options, const lock::Lockfile& lockfile,
                                           const Settings& settings, Reporter& reporter) {
  if (options.dry_run) {
    options.lockfile = lockfile;
    try {
      return create(options, settings, reporter);
    } catch (const Error& error) {
      // The exit code of a dry run says whether the manifest can be solved, and not whether it suits this machine.
      if (error.failure() == Failure::interrupted) throw;
      reporter.warn(std::string("the installation would fail: ") + error.what());
      return std::nullopt;
    }
  }
  // Another `add` may write the lockfile while this one installs, and whichever ends last must install the last one.
  while (true) {
    const auto installed = os::try_read_file(lock::path_beside(options.file));
    install::Outcome outcome = create(options, settings, reporter);
    if (os::try_read_file(lock::path_beside(options.file)) == installed) return outcome;
  }
}

}  // namespace

EditResult edit_project(const fs::path& file, const Edit& edit, const Settings& settings, Reporter& reporter) {
  // Of the commands that run at once, one succeeds in each round.
  constexpr int most_rounds = 32;
  for (int round = 0; round < most_rounds; ++round) {
    if (auto result = try_to_edit(file, edit, settings, reporter)) return std::move(*result);
    reporter.note(file.string() + " or its lockfile was changed meanwhile; solving again");
  }
  throw Error(Failure::other, file.string() + " keeps changing, so nothing was written");
}

std::vector<EnvironmentUpdate> update_environments(const fs::path& file, const lock::Lockfile& lockfile, bool dry_run,
                                                   const Settings& settings, Reporter& reporter) {
  std::vector<EnvironmentUpdate> updates;
  Strings seen;
  for (const lock::Target& target : lockfile.targets) {
    if (contains(seen, target.environment)) continue;
    seen.push_back(target.environment);
    const auto before = ProjectEnvironment(file, lockfile.name, target.environment, settings.home).find();
    if (!before) continue;
    // The other environments are left alone unless the edit has changed them, and also after a rollback.
    if (target.environment != manifest::default_environment &&
        (before->membership.is_rolled_back || (!dry_run && !lag_of(*before, file)))) {
      continue;
    }
    const CreateOptions options{
        .file = file, .frozen = true, .dry_run = dry_run, .environment = target.environment, .is_update = true};
    if (auto outcome = update_one(options, lockfile, settings, reporter)) {
      updates.push_back({*before, std::move(*outcome)});
    }
    if (!updates.empty() && updates.back().outcome.plan.action == install::Action::rejected) break;
  }
  return updates;
}

}  // namespace gpuenv::workflow
