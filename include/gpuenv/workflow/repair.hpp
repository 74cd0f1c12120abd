#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/prefix/generation.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::workflow {

struct Repair {
  prefix::Generation generation;  // This one is current afterwards, and this process has a lease on it.
  Strings refetched;              // These are the files of the packages whose store entries were damaged or gone.
  bool rebuilt = false;           // This repair has made a new generation.
  bool was_damaged = false;       // If this is set and `rebuilt` is not, another command has replaced the generation.
};

/// Hashes a generation and its store entries, and replaces what is damaged: an entry from its source or its pack, and
/// the prefix by a new generation. The caller holds a lease on `generation`.
///
/// The new generation becomes current without being verified. A check that fails for another reason, such as an old
/// driver, would otherwise keep the damaged files in use.
Repair repair_environment(const prefix::Generation& generation, const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
