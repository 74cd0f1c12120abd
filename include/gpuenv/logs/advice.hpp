// Puts a `Blame` into words.
#pragma once

#include "gpuenv/base/cause.hpp"
#include "gpuenv/logs/blame.hpp"

namespace gpuenv::logs {

struct Advice {
  Cause cause = Cause::unknown;
  std::string meaning;
  std::string fix;
  bool is_exact = false;  // The fix names the very thing to install.
};

/// The blame must have a remedy.
Advice advise(const Blame& blame, const Installed& installed);

}  // namespace gpuenv::logs
