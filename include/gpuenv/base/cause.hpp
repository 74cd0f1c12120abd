// The machine-readable reason for an error, a conflict or a failed check. `--json` prints it as `cause`, so the text
// that `to_string` gives each value is a promise to users.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gpuenv {

enum class Cause {
  none,

  // The stack does not fit the machine.
  driver_missing,
  driver_library_mismatch,
  driver_too_old,
  gpu_too_old,
  gpu_too_new,
  platform_unsupported,

  // Versions do not fit each other.
  cuda_mismatch,
  cudnn_mismatch,
  nccl_mismatch,
  python_mismatch,
  compiler_mismatch,
  package_conflict,

  // A plan runs, but with a warning.
  known_problem,
  unknown_release,
  unknown_gpu,

  // A download or an archive is bad.
  not_found,
  wrong_bytes,
  web_page,
  unsafe_archive,

  // An installed environment is faulty.
  prefix_moved,
  files_damaged,
  not_locked,
  cpu_only_build,
  library_missing,
  library_shadowed,
  system_library_missing,
  executable_stack,
  python_package_conflict,
  package_missing,
  compiler_missing,
  recipe_wrong,

  // A computation on the GPU failed.
  gpu_hidden,
  gpu_busy,
  gpu_fault,
  nccl_config,
  wrong_result,

  // A check failed, and nothing tells why.
  unknown,
};

/// Returns the name with dashes, such as "gpu-too-old".
std::string to_string(Cause cause);
std::optional<Cause> parse_cause(std::string_view name);

/// Returns the cause for a wrong version of a component, such as `cudnn_mismatch` for "cudnn". A component that has
/// no cause of its own gets `package_conflict`.
Cause mismatch_of(std::string_view component);
/// Tells whether the cause is a disagreement between versions of the stack, which no other hardware would settle.
bool is_mismatch(Cause cause);

}  // namespace gpuenv
