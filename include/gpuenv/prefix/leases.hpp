// A lease is an empty file, envs/<name>/leases/<generation>@<process>, that says who uses a generation.
//
// A process may start a job that outlives it, as a shell does with nohup. So a lease whose holder has ended stays as
// a lease of the holder's descendants, one for each user and host, until a command has seen that none of them is left.
// A generation's Python renews that lease at each start, which covers jobs that run on other hosts.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "gpuenv/os/process_id.hpp"
#include "gpuenv/os/process_table.hpp"

namespace gpuenv::prefix {

/// Tells which generations of one environment are in use. What cannot be known counts as in use.
class Usage {
 public:
  /// Reads the leases. The processes are read later, so that a job is seen even if its shell ends in between.
  explicit Usage(const fs::path& environment);

  [[nodiscard]] bool is_in_use(const fs::path& prefix);
  /// Removes the leases that hold nothing any more.
  void forget_ended();

 private:
  struct Lease {
    fs::path file;
    std::string generation;
    std::optional<os::ProcessId> holder;  // This is empty for a lease in the format of a later release.
    std::chrono::nanoseconds written;
    bool is_running = true;
  };

  bool has_process_in(const std::string& generation);
  bool is_in_force(const Lease& lease);
  const os::ProcessTable& processes();

  std::string name_;
  bool is_readable_ = true;
  std::vector<Lease> leases_;
  std::optional<os::ProcessTable> processes_;
};

/// Keeps a generation from being removed while `holder` lives. It does nothing where it cannot write.
void take_lease(const fs::path& prefix, const os::ProcessId& holder);
/// Writes a lease, and throws where `take_lease` would do nothing.
void write_lease(const fs::path& prefix, const os::ProcessId& holder);
/// Ends the lease of a holder that has started nothing in the generation.
void drop_lease(const fs::path& prefix, const os::ProcessId& holder);
/// Hands a lease over to the holder's descendants, since the holder may have started jobs in the generation.
void pass_on_lease(const fs::path& prefix, const os::ProcessId& holder);

/// Removes an environment's directory if all that is left in it is an empty directory of leases.
void remove_if_empty(const fs::path& environment);

}  // namespace gpuenv::prefix
