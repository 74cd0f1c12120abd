#include "gpuenv/base/cause.hpp"

#include <algorithm>
#include <iterator>

namespace gpuenv {
namespace {

struct Name {
  Cause cause;
  std::string_view text;
};

constexpr Name names[]{
    {Cause::none, "none"},
    {Cause::driver_missing, "driver-missing"},
    {Cause::driver_library_mismatch, "driver-library-mismatch"},
    {Cause::driver_too_old, "driver-too-old"},
    {Cause::gpu_too_old, "gpu-too-old"},
    {Cause::gpu_too_new, "gpu-too-new"},
    {Cause::platform_unsupported, "platform-unsupported"},
    {Cause::cuda_mismatch, "cuda-mismatch"},
    {Cause::cudnn_mismatch, "cudnn-mismatch"},
    {Cause::nccl_mismatch, "nccl-mismatch"},
    {Cause::python_mismatch, "python-mismatch"},
    {Cause::compiler_mismatch, "compiler-mismatch"},
    {Cause::package_conflict, "package-conflict"},
    {Cause::known_problem, "known-problem"},
    {Cause::unknown_release, "unknown-release"},
    {Cause::unknown_gpu, "unknown-gpu"},
    {Cause::not_found, "not-found"},
    {Cause::wrong_bytes, "wrong-bytes"},
    {Cause::web_page, "web-page"},
    {Cause::unsafe_archive, "unsafe-archive"},
    {Cause::prefix_moved, "prefix-moved"},
    {Cause::files_damaged, "files-damaged"},
    {Cause::not_locked, "not-locked"},
    {Cause::cpu_only_build, "cpu-only-build"},
    {Cause::library_missing, "library-missing"},
    {Cause::library_shadowed, "library-shadowed"},
    {Cause::system_library_missing, "system-library-missing"},
    {Cause::executable_stack, "executable-stack"},
    {Cause::python_package_conflict, "python-package-conflict"},
    {Cause::package_missing, "package-missing"},
    {Cause::compiler_missing, "compiler-missing"},
    {Cause::recipe_wrong, "recipe-wrong"},
    {Cause::gpu_hidden, "gpu-hidden"},
    {Cause::gpu_busy, "gpu-busy"},
    {Cause::gpu_fault, "gpu-fault"},
    {Cause::nccl_config, "nccl-config"},
    {Cause::wrong_result, "wrong-result"},
    {Cause::unknown, "unknown"},
};

constexpr bool is_in_order_of_the_enum() {
  for (std::size_t i = 0; i < std::size(names); ++i) {
    if (static_cast<std::size_t>(names[i].cause) != i) return false;
  }
  return names[std::size(names) - 1].cause == Cause::unknown;
}
static_assert(is_in_order_of_the_enum());

}  // namespace

std::string to_string(Cause cause) {
  return std::string(names[static_cast<std::size_t>(cause)].text);
}

std::optional<Cause> parse_cause(std::string_view name) {
  const auto* found = std::ranges::find(names, name, &Name::text);
  return found == std::end(names) ? std::nullopt : std::optional(found->cause);
}

Cause mismatch_of(std::string_view component) {
  return parse_cause(std::string(component) + "-mismatch").value_or(Cause::package_conflict);
}

bool is_mismatch(Cause cause) {
  return cause >= Cause::cuda_mismatch && cause <= Cause::compiler_mismatch;
}

}  // namespace gpuenv
