// Reading and changing a project's manifest, and handing its lock on.
#pragma once

#include "gpuenv/interop/import.hpp"
#include "gpuenv/workflow/lock.hpp"

namespace gpuenv::workflow {

/// A manifest, or another tool's file as the manifest that `import` would make of it.
manifest::Manifest read_project(const fs::path& file, Reporter& reporter);

/// `file` is the one that was imported.
manifest::Manifest imported_manifest(const interop::Imported& imported, const fs::path& file);

struct Edit {
  enum class Kind { add, remove, update };

  Kind kind = Kind::add;
  Strings packages;    // for an update, none means all
  bool conda = false;  // what is added is from conda
  bool dry_run = false;
};

struct EditResult {
  std::optional<lock::Lockfile> before;
  LockResult after;
};

/// Writes the manifest and its lock only once the new one is solved. If either was changed meanwhile, it begins again.
EditResult edit_project(const fs::path& file, const Edit& edit, const Settings& settings, Reporter& reporter);

/// A manifest, which is locked if needed, or a lock; and the target's name, or none for the first.
struct Choice {
  fs::path file;
  std::string target;
  bool locked = false;
  /// For an environment's own copy of a lock: its name, and the file that it was made from.
  std::string name;
  fs::path owner;
};

struct Packed {
  fs::path file;
  std::uint64_t size = 0;
  lock::Target target;
};
/// Failure::input if `output` is the manifest or the lockfile of `choice`, or of the working directory.
void require_other_file(const fs::path& output, const Choice& choice);

/// An empty `output` is NAME.gpack in the working directory.
Packed pack_project(const Choice& choice, const fs::path& output, const Settings& settings, Reporter& reporter);

/// Those that `export_project` writes.
Strings export_formats();
std::string export_project(const Choice& choice, const std::string& format, const Settings& settings,
                           Reporter& reporter);

}  // namespace gpuenv::workflow
