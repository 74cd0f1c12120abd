// An environment is a series of generations and one link.
//
//     envs/<name>/current -> 2-k3x9qa
//     envs/<name>/2-k3x9qa/               a prefix, at a path that is never used again
//     envs/<name>/python                  starts the current generation's
//     envs/<name>/leases/2-k3x9qa@<process>
//
// A generation counts once its record, .gpuenv/generation.json, exists; that is written last. A folder
// without one is being built, or is debris, and its lease tells which.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpuenv/lock/lock.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/os/process_id.hpp"

namespace gpuenv::prefix {

/// What activation needs is here, so that it need not read the lock.
struct Generation {
  std::string name;
  fs::path prefix;
  std::uint64_t number = 0;
  std::string owner;  // the manifest or lock that made it
  std::string target;
  TextMap recipe_env;  // values may hold ${VARIABLE}
  TextMap env;

  /// The part of the lock that was installed.
  [[nodiscard]] lock::Target read_target() const;
  /// Whether `other` would install the same.
  [[nodiscard]] bool holds(const lock::Target& other) const;
  /// Whether its own lock has exactly this text, which is far quicker to tell.
  [[nodiscard]] bool has_lock(const std::string& text) const;
};

/// One that is to install `target`, and has no number or prefix yet.
Generation generation_for(const std::string& name, const std::string& owner, const lock::Target& target);
inline fs::path interpreter_of(const Generation& generation) {
  return generation.prefix.parent_path() / "python";
}

/// A generation under construction. Unless committed, it disappears with its owner.
class NewGeneration {
 public:
  NewGeneration(const fs::path& environment, Generation generation, const lock::Lock& lock);
  NewGeneration(const NewGeneration&) = delete;
  NewGeneration& operator=(const NewGeneration&) = delete;
  ~NewGeneration();

  [[nodiscard]] const Generation& get() const { return generation_; }
  /// Makes it durable, and then current.
  void commit();

 private:
  void release() const;

  Generation generation_;
  bool committed_ = false;
};

class Environments {
 public:
  explicit Environments(const fs::path& home) : folder_(home / "envs") {}

  [[nodiscard]] Strings names() const;
  /// Resolves the link once: a Python started through it would break when it moves.
  [[nodiscard]] std::optional<Generation> find(const std::string& name) const;
  /// The same, but an unknown name is Failure::input.
  [[nodiscard]] Generation current(const std::string& name) const;
  /// Oldest first.
  [[nodiscard]] std::vector<Generation> generations(const std::string& name) const;

  /// Also those that have no current generation.
  [[nodiscard]] Strings folder_names() const;
  struct Folder {
    fs::path prefix;
    bool is_leased = false;
    bool is_complete = false;
    bool is_current = false;
  };
  /// Newest first, and also the unfinished ones.
  [[nodiscard]] std::vector<Folder> folders(const std::string& name) const;

  /// `lock` has the one target to install.
  [[nodiscard]] NewGeneration begin(const std::string& name, const std::string& owner, const lock::Lock& lock) const;
  /// Returns the prefixes that were spared because they are in use; a later `sweep` takes them.
  [[nodiscard]] Strings remove(const std::string& name) const;
  /// Removes unfinished and deleted generations that nothing uses.
  void sweep() const;

 private:
  fs::path folder_;
};

/// Atomically, and with `generation`'s owner, which may be a new one.
void make_current(const Generation& generation);

bool is_complete(const fs::path& prefix);
/// Makes a generation debris, at once.
void retire(const fs::path& prefix);
/// Takes a lease, and returns whether that was in time.
[[nodiscard]] bool hold(const Generation& generation, const os::ProcessId& holder);

/// Keeps a generation from being removed while a process lives. Does nothing where it cannot write.
void take_lease(const fs::path& prefix, const os::ProcessId& holder);
void drop_lease(const fs::path& prefix, const os::ProcessId& holder);

}  // namespace gpuenv::prefix
