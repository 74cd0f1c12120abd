// Tells whether an environment still holds what its project's files say.
//
// `run` asks this every time, and parsing a lockfile takes longer than all the rest of it. So a generation keeps a
// digest of the files with which it was last found to agree, and those are parsed only once they differ from that.
#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/prefix/generation.hpp"

namespace gpuenv::workflow {

struct Lag {
  std::string problem;  // This is a sentence such as "train is behind gpuenv.lock".
  std::string command;  // This brings the environment up to date.
  const char* effect = "updates";

  [[nodiscard]] std::string str() const { return problem + "; '" + command + "' " + effect + " it"; }
};

/// Compares a generation with `owner`, which is a manifest or a lockfile. Returns nothing if they agree, and also if
/// there is nothing to compare it with.
std::optional<Lag> lag_of(const prefix::Generation& generation, const fs::path& owner);
/// Does the same, warns of the result, and tells whether the generation is behind.
bool warn_if_behind(const prefix::Generation& generation, const fs::path& owner, Reporter& reporter);

}  // namespace gpuenv::workflow
