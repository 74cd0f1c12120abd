#include <algorithm>
#include <array>

#include "gpuenv/verify/verify.hpp"

namespace gpuenv::verify {
namespace {

/// A fault early in this list shows again as those after it, so it is the one to mend first.
std::ptrdiff_t place_of(const std::string& cause) {
  static const Strings causes{"prefix-moved",
                              "files-damaged",
                              "cpu-only-build",
                              "library-shadowed",
                              "driver-missing",
                              "driver-library-mismatch",
                              "driver-too-old",
                              "gpu-too-old",
                              "gpu-too-new",
                              "platform-unsupported",
                              "executable-stack",
                              "cuda-mismatch",
                              "cudnn-mismatch",
                              "library-missing",
                              "system-library-missing",
                              "python-mismatch",
                              "python-package-conflict",
                              "package-missing",
                              "compiler-missing"};
  return std::find(causes.begin(), causes.end(), cause) - causes.begin();
}

}  // namespace

std::string to_string(Status status) {
  constexpr std::array<const char*, 4> names{"passed", "warning", "failed", "skipped"};
  return names.at(static_cast<std::size_t>(status));
}

bool Report::ok() const {
  return std::none_of(checks.begin(), checks.end(), [](const Check& check) { return check.status == Status::failed; });
}

bool Report::gpu_verified() const {
  return ok() && std::any_of(checks.begin(), checks.end(), [](const Check& check) { return check.needs_gpu; }) &&
         std::all_of(checks.begin(), checks.end(),
                     [](const Check& check) { return !check.needs_gpu || check.status == Status::passed; });
}

std::vector<Finding> Report::findings() const {
  std::vector<Finding> all;
  for (const Check& check : checks) all.insert(all.end(), check.findings.begin(), check.findings.end());
  std::stable_sort(all.begin(), all.end(), [](const Finding& a, const Finding& b) {
    return a.status != b.status ? a.status > b.status : place_of(a.cause) < place_of(b.cause);
  });
  return all;
}

}  // namespace gpuenv::verify
