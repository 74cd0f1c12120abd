#include "gpuenv/workflow/edit.hpp"

#include <algorithm>

#include "gpuenv/os/files.hpp"
#include "gpuenv/prefix/environments.hpp"
#include "gpuenv/workflow/create.hpp"
#include "gpuenv/workflow/environment.hpp"
#include "gpuenv/workflow/project.hpp"
#include "manifest_edits.hpp"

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

/// Makes one attempt at an edit. Solving is slow, so no file lock is held meanwhile. If another command has changed the
/// manifest or the lockfile by the end, this writes nothing and returns nothing.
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
  if (!edit.dry_run && !save_with_lockfile(file, original, edited, result.after)) return std::nullopt;
  return result;
}

/// Returns the environment that was made from this manifest, if there is one.
std::optional<prefix::Generation> environment_of(const fs::path& file, const lock::Lockfile& lockfile,
                                                 const Settings& settings) {
  try {
    auto generation = prefix::Environments(settings.home).find(environment_name(lockfile.name, file));
    if (generation) require_owner(*generation, file);
    return generation;
  } catch (const Error&) {
    return std::nullopt;  // The name belongs to another project.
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

std::optional<EnvironmentUpdate> update_environment(const fs::path& file, const lock::Lockfile& lockfile, bool dry_run,
                                                    const Settings& settings, Reporter& reporter) {
  const std::optional<prefix::Generation> before = environment_of(file, lockfile, settings);
  if (!before) return std::nullopt;
  CreateOptions options{.file = file, .target = before->target, .frozen = true, .dry_run = dry_run};
  if (dry_run) {
    options.lockfile = lockfile;
    try {
      return EnvironmentUpdate{*before, create(options, settings, reporter)};
    } catch (const Error& error) {
      // The exit code of a dry run says whether the manifest can be solved, and not whether it suits this machine.
      if (error.failure() == Failure::interrupted) throw;
      reporter.warn(std::string("the installation would fail: ") + error.what());
      return std::nullopt;
    }
  }
  // Another `add` may write the lockfile while this one installs, and whichever ends last must install the last one.
  while (true) {
    const auto installed = os::try_read_file(lock::path_beside(file));
    install::Outcome outcome = create(options, settings, reporter);
    if (os::try_read_file(lock::path_beside(file)) == installed) return EnvironmentUpdate{*before, std::move(outcome)};
  }
}

}  // namespace gpuenv::workflow
