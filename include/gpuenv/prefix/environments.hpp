// An environment is a series of generations and one link.
//
//     envs/<name>/current -> 2-k3x9qa
//     envs/<name>/2-k3x9qa/               a prefix, at a path that is never used again
//     envs/<name>/python                  starts the current generation's
//     envs/<name>/leases/2-k3x9qa@<process>
//
// A generation counts once its record, .gpuenv/generation.json, exists; that is written last. A directory
// without one is being built, or is debris, and its lease tells which.
//
// The home may be a directory that a user keeps other things in. Nothing counts as a generation, and so nothing is
// removed, unless it has a name of that form and holds .gpuenv/. A generation gets that name and loses it by a rename.
#pragma once

#include <functional>

#include <optional>
#include <string>
#include <vector>

#include "gpuenv/lock/lockfile.hpp"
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
  /// The names of the generations that were current before it and were not rolled back from, oldest first. A record of
  /// an earlier release has none, and then all lower numbers count.
  std::optional<Strings> history;

  /// The part of the lock that was installed.
  [[nodiscard]] lock::Target read_target() const;
  /// Whether `other` would install the same.
  [[nodiscard]] bool holds(const lock::Target& other) const;
  /// Whether its own lock has exactly this text, which is far quicker to tell.
  [[nodiscard]] bool has_lockfile(const std::string& text) const;
};

/// One that is to install `target`, and has no number or prefix yet.
Generation generation_for(const std::string& name, const std::string& owner, const lock::Target& target);
inline fs::path interpreter_of(const Generation& generation) {
  return generation.prefix.parent_path() / "python";
}

/// How that script begins.
inline constexpr std::string_view interpreter_header =
    "#!/bin/sh\n# The Python of this environment's current generation, for editors.\n";

/// A generation under construction. Unless committed, it disappears with its owner.
class NewGeneration {
 public:
  NewGeneration(const fs::path& environment, Generation generation, const lock::Lockfile& lock);
  NewGeneration(const NewGeneration&) = delete;
  NewGeneration& operator=(const NewGeneration&) = delete;
  ~NewGeneration();

  [[nodiscard]] const Generation& get() const { return generation_; }
  /// Makes it durable, and then current. If another process has meanwhile switched to a generation that
  /// `is_equivalent`, that one stays current and is returned, and this one is given up.
  Generation commit(const std::function<bool(const Generation&)>& is_equivalent = nullptr);

 private:
  Generation generation_;
  bool committed_ = false;
};

/// The generations that a removal has left in place.
struct Spared {
  Strings in_use;
  std::map<std::string, Strings> changed;  // by prefix, its `user_changes`
};

class Environments {
 public:
  explicit Environments(const fs::path& home) : directory_(home / "envs") {}

  [[nodiscard]] Strings names() const;
  /// Resolves the link once: a Python started through it would break when it moves.
  [[nodiscard]] std::optional<Generation> find(const std::string& name) const;
  /// The same, but an unknown name is Failure::input.
  [[nodiscard]] Generation current(const std::string& name) const;
  /// Oldest first.
  [[nodiscard]] std::vector<Generation> generations(const std::string& name) const;

  /// Those that `rollback` would go back through, the next one first.
  [[nodiscard]] std::vector<Generation> predecessors(const Generation& current) const;

  /// Also those that have no current generation.
  [[nodiscard]] Strings directory_names() const;
  struct Directory {
    fs::path prefix;
    bool is_in_use = false;
    bool is_complete = false;
    bool is_current = false;
  };
  /// Also the unfinished ones. The current one's predecessors come first, and then the others from the newest.
  /// Throws if the environment cannot be read.
  [[nodiscard]] std::vector<Directory> directories(const std::string& name) const;
  void forget_ended_leases(const std::string& name) const;

  /// `lock` has the one target to install.
  [[nodiscard]] NewGeneration begin(const std::string& name, const std::string& owner,
                                    const lock::Lockfile& lock) const;
  /// Removes the generations that nothing uses and, unless forced, that have no files of a user's. A later `sweep`
  /// takes those that were in use.
  [[nodiscard]] Spared remove(const std::string& name, bool force) const;
  /// Removes unfinished and deleted generations on the same terms.
  void sweep() const;

 private:
  fs::path directory_;
};

enum class Switch {
  forward,  // the generation that is left joins the history
  back,     // it is rejected
};

/// Atomically, and with `generation`'s owner, which may be a new one.
void make_current(Generation generation, Switch direction = Switch::forward);

bool is_complete(const fs::path& prefix);
/// Whether it was ever complete, so that a user may have had files in it, and `delete --force` has not given those up.
bool was_handed_over(const fs::path& prefix);
/// Takes a generation out of its environment at once, and returns where its files now lie. Nothing if that fails.
std::optional<fs::path> set_aside(const fs::path& prefix);

/// Takes a lease, and returns whether that was in time.
[[nodiscard]] bool hold(const Generation& generation, const os::ProcessId& holder);

/// Keeps a generation from being removed while a process lives. Does nothing where it cannot write.
void take_lease(const fs::path& prefix, const os::ProcessId& holder);
/// For a holder that has started nothing in the generation.
void drop_lease(const fs::path& prefix, const os::ProcessId& holder);
/// For a holder that leaves the generation, and may have started jobs in it.
void pass_on_lease(const fs::path& prefix, const os::ProcessId& holder);

}  // namespace gpuenv::prefix
