// A lease is an empty file, envs/<name>/leases/<generation>@<process>, that says who uses a generation.
//
// A process may start a job that outlives it, as a shell does with nohup. So a lease whose holder has ended stays as
// a lease of the holder's descendants, one for each user and host, until a command has seen that none of them is left.
// A generation's Python renews that lease at each start, which covers jobs that run on other hosts.
#pragma once

#include "gpuenv/os/process_table.hpp"
#include "gpuenv/prefix/environments.hpp"

namespace gpuenv::prefix {

/// Which generations of one environment are in use. What cannot be known counts as in use.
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
    std::optional<os::ProcessId> holder;  // nothing for a lease of a later release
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

/// The number in "2-k3x9qa"; nothing for a name of any other form.
std::optional<std::uint64_t> generation_number(std::string_view name);
/// Throws where `take_lease` does nothing.
void write_lease(const fs::path& prefix, const os::ProcessId& holder);
/// Removes an environment's directory if all that is left in it is an empty directory of leases.
void remove_if_empty(const fs::path& environment);

}  // namespace gpuenv::prefix
