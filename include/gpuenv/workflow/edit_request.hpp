// What the command line of `add`, `remove` or `update` asks for, and how that changes a manifest's text.
#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/lock/lockfile.hpp"
#include "gpuenv/manifest/edit.hpp"

namespace gpuenv::workflow {

struct Edit {
  enum class Kind { add, remove, update };

  Kind kind = Kind::add;
  Strings packages;    // For an update, an empty list means all packages.
  bool conda = false;  // The packages to add come from conda.
  bool dry_run = false;
  Strings requirement_files;  // The packages of these files are added too.
  // These choose a section of the manifest in place of its top level. With both, `group` is put into `environment`.
  std::string group;
  std::string environment;
  std::string target;
  fs::path subdirectory;  // The paths among `packages` start from here, which is relative to the manifest.
};

/// Makes the changes of an `add` or a `remove`. `manifest` is what the editor's text says before that, and
/// `locked` is its lockfile, which may be empty.
void apply_edit(manifest::Editor& editor, const Edit& edit, const manifest::Manifest& manifest,
                const lock::Lockfile& locked, Reporter& reporter);

}  // namespace gpuenv::workflow
