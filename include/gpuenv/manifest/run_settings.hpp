// The keys of a manifest that say how programs are run. None of them reaches the lockfile, so none makes it stale, and
// reading them needs no recipes, which keeps `run` quick.
#pragma once

#include <string>
#include <vector>

#include "gpuenv/base/value.hpp"

namespace gpuenv::manifest {

/// Variables whose values may refer to others, so that their order matters.
using OrderedVariables = std::vector<std::pair<std::string, std::string>>;

struct Task {
  std::string name;
  std::string script;  // A shell runs this. A task has this, `arguments`, or only `needs`.
  Strings arguments;   // These are a program and its arguments, which no shell sees.
  Strings needs;
  std::string environment;  // If this is empty, the task runs in whichever environment is chosen.
  TextMap env;
  OrderedVariables vars;
  std::string directory;  // This is relative to the manifest.
};

struct RunSettings {
  std::string name;      // This is the manifest's `name`, if it has one.
  Strings environments;  // These are the names of its environments, beginning with "default".
  bool sync = false;
  Strings path;  // These directories are relative to the manifest.
  OrderedVariables vars;
  std::vector<Task> tasks;

  /// Returns null if there is no such task.
  [[nodiscard]] const Task* task(std::string_view task_name) const;
};

/// Reads these keys of a manifest's document, and ignores the others. A mistake throws Failure::input, with its line.
RunSettings read_run_settings(const Value& document);

}  // namespace gpuenv::manifest
