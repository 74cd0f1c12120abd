#pragma once

#include <future>

#include "finishing.hpp"
#include "gpuenv/distribution/database.hpp"
#include "gpuenv/interop/pack.hpp"
#include "gpuenv/workflow/create.hpp"

namespace gpuenv::workflow {

/// What one `create` is to install: from a manifest, a lock or a pack, to one target that fits this host.
class Order {
 public:
  /// Reads the file. The driver is asked meanwhile.
  Order(const CreateOptions& options, const Settings& settings, Reporter& reporter);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// A lock or a pack says plainly which environment is meant, whoever had its name.
  [[nodiscard]] bool is_explicit() const { return is_explicit_; }

  /// Locks if needed, and chooses the target. The rest is for after this. `replaced` is the generation that is current.
  void settle(const std::optional<prefix::Generation>& replaced);
  [[nodiscard]] const lock::Lockfile& lock() const { return lock_; }
  [[nodiscard]] const lock::Target& target() const { return lock_.targets.front(); }
  /// Whether it has these packages, at the path where it lies now, and as copies if those are asked for.
  [[nodiscard]] bool is_held_by(const prefix::Generation& generation) const;
  /// Does to a prefix that holds the packages what installing them now would have done besides.
  void catch_up(const prefix::Generation& generation) const;

  /// What would be downloaded. For a rebuild, that includes the damaged store entries.
  std::vector<lock::Package> downloads();
  /// Fetches, builds or unpacks all that is needed.
  prefix::EntryOf prepare();
  void install(const prefix::Generation& generation, const prefix::EntryOf& entry_of) const;
  /// Nothing when the options say not to.
  [[nodiscard]] std::optional<verify::Report> verify(const prefix::Generation& generation) const;

 private:
  distribution::DistributionDatabase& database();

  const CreateOptions& options_;
  const Settings& settings_;
  Reporter& reporter_;
  std::future<nvidia::DetectedHost> detection_;
  nvidia::DetectedHost host_;
  std::optional<manifest::Manifest> manifest_;
  bool follows_manifest_ = false;  // else that only gives the sources' URLs and the team's recipes
  InstallStyle style_;
  std::optional<interop::Pack> pack_;
  lock::Lockfile lock_;
  std::string name_;
  bool is_explicit_ = false;
  std::string whole_text_;  // of the lock's file, if that says all that is installed and no more
  std::optional<distribution::DistributionDatabase> database_;
};

}  // namespace gpuenv::workflow
