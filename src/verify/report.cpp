#include "gpuenv/verify/report.hpp"

#include <algorithm>
#include <array>

namespace gpuenv::verify {
namespace {

/// Ranks a cause. A fault early in this list also shows as the faults after it, so it is the one to fix first.
std::ptrdiff_t rank_of(const FindingCause& cause) {
  constexpr std::array causes{
      Cause::prefix_moved,    Cause::files_damaged,           Cause::cpu_only_build,   Cause::library_shadowed,
      Cause::driver_missing,  Cause::driver_library_mismatch, Cause::driver_too_old,   Cause::gpu_too_old,
      Cause::gpu_too_new,     Cause::platform_unsupported,    Cause::executable_stack, Cause::cuda_mismatch,
      Cause::cudnn_mismatch,  Cause::nccl_mismatch,           Cause::library_missing,  Cause::system_library_missing,
      Cause::python_mismatch, Cause::python_package_conflict, Cause::package_missing,  Cause::compiler_missing};
  return std::find(causes.begin(), causes.end(), cause) - causes.begin();
}

bool has(const std::vector<Check>& checks, Status status) {
  return std::any_of(checks.begin(), checks.end(), [&](const Check& check) { return check.status == status; });
}

}  // namespace

std::string to_string(Status status) {
  constexpr std::array<const char*, 4> names{"passed", "warning", "failed", "skipped"};
  return names.at(static_cast<std::size_t>(status));
}

Check not_applicable(std::string name, std::string reason) {
  return {.name = std::move(name), .detail = std::move(reason), .applies = false};
}

Check conclude(std::string name, std::vector<Finding> findings, const std::string& summary) {
  Check check{std::move(name), Status::passed};
  Strings details;
  std::stable_sort(findings.begin(), findings.end(),
                   [](const Finding& a, const Finding& b) { return a.status > b.status; });
  for (Finding& finding : findings) {
    if (contains(details, finding.detail)) continue;
    details.push_back(finding.detail);
    check.status = std::max(check.status, finding.status);
    check.findings.push_back(std::move(finding));
  }
  check.detail = details.empty() ? summary : join(details, "; ");
  return check;
}

bool Report::ok() const {
  return !has(checks, Status::failed) && !(strict && has(checks, Status::warning));
}

bool Report::gpu_verified() const {
  return !has(checks, Status::failed) &&
         std::any_of(checks.begin(), checks.end(), [](const Check& check) { return check.needs_gpu; }) &&
         std::all_of(checks.begin(), checks.end(),
                     [](const Check& check) { return !check.needs_gpu || check.status == Status::passed; });
}

std::vector<Finding> Report::findings() const {
  std::vector<Finding> all;
  for (const Check& check : checks) all.insert(all.end(), check.findings.begin(), check.findings.end());
  std::stable_sort(all.begin(), all.end(), [](const Finding& a, const Finding& b) {
    return a.status != b.status ? a.status > b.status : rank_of(a.cause) < rank_of(b.cause);
  });
  return all;
}

}  // namespace gpuenv::verify
