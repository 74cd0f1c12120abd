// Most conflicts are two lines of the manifest that cannot both hold, because one needs another version of what the
// other pins. The solver's proof of that also goes through each Python that it tried on the way, which tells the user
// nothing. This finds the part of a proof that is about the two lines alone.
#pragma once

#include <optional>
#include <vector>

#include "core/reason.hpp"

namespace gpuenv::resolve {

struct Clash {
  std::vector<const Reason*> reasons;  // These lead from one line of the manifest to the other.
  const Reason* pin = nullptr;         // This is the line that rules out a dependency.
  const Reason* dependency = nullptr;  // Of the dependencies that it rules out, this one asks for the least.
};

/// Returns nothing if the conflict also depends on Python, the hardware or more than one pin of a dependency.
std::optional<Clash> find_clash(const std::vector<const Reason*>& conflict);

}  // namespace gpuenv::resolve
