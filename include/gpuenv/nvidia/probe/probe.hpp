// The child's side of verification: the only code that computes with NVIDIA's libraries. It runs in a
// process of its own, under the environment's variables, and may hang or crash.
#pragma once

#include "gpuenv/base/value.hpp"

namespace gpuenv::nvidia::probe {

/// Before each call that may not return, a line on stderr begins with this and names the call.
inline constexpr std::string_view step_marker = "@gpuenv-step ";

/// Answers one question. A LIBRARY is a name for the loader to find, or a path.
///
///     libraries LIBRARY...          {libraries: {LIBRARY: {path, version} or {error}}, loaded: [path]}
///     nvrtc LIBRARY CAPABILITY...   {path, version, targets: ["sm_80"]}
///     kernel [NVRTC]                {gpus: [{gpu_us, cpu_us} or {error, busy}]}
///     cublas|cudnn|nccl LIBRARY     the same, with path and version
///
/// What fails as a whole gives {error}.
Value answer(const Strings& question);

/// Drivers from 410 on load it, for any GPU from capability 3.0 on.
std::string_view kernel_ptx();

}  // namespace gpuenv::nvidia::probe
