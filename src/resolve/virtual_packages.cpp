#include "virtual_packages.hpp"

#include <fmt/core.h>

namespace gpuenv::resolve {
namespace {

bool accepts(const conda::MatchSpec& spec, const std::string& version, const std::string& build = "0") {
  return spec.matches({.name = spec.name(), .version = conda::Version::parse(version).value(), .build = build});
}

std::optional<Mismatch> check_cuda(const Problem& problem, const conda::MatchSpec& spec, bool required) {
  const gpu::HostFacts& host = problem.host;
  if (host.cpu_only && required) return Mismatch{"the target has 'gpus: none'", "platform-unsupported"};
  if (host.cpu_only || !host.driver) return std::nullopt;
  const auto table = problem.book().cuda_drivers(host.platform);
  Dotted newest = Dotted::of(0, 0);
  for (const auto& [cuda, driver] : table) {
    if (driver.part(0) <= host.driver->part(0)) newest = cuda;
  }
  const bool beyond_the_table = !table.empty() && host.driver->part(0) > table.back().second.part(0);
  if (beyond_the_table || accepts(spec, newest.str())) return std::nullopt;
  return Mismatch{fmt::format("driver {} supports CUDA up to {}", host.driver->str(), newest.str()), "driver-too-old"};
}

}  // namespace

std::optional<Mismatch> check_virtual(const Problem& problem, const conda::MatchSpec& spec, bool required) {
  const gpu::HostFacts& host = problem.host;
  const std::string& name = spec.name();
  if (name == "__cuda") return check_cuda(problem, spec, required);
  if (name == "__glibc" && host.glibc) {
    if (accepts(spec, host.glibc->str())) return std::nullopt;
    return Mismatch{"the target has glibc " + host.glibc->str(), "platform-unsupported"};
  }
  // A lock is for other machines too, so it assumes no more than the baseline processor.
  if (name == "__archspec" && accepts(spec, "1", processor_of(host.platform))) return std::nullopt;
  const bool present = is_linux(host.platform) ? name == "__linux" || name == "__unix" : name == "__win";
  if (present || !required) return std::nullopt;
  return Mismatch{"the target is plain " + to_string(host.platform), "platform-unsupported"};
}

gpu::Needs needs_of_virtual(const Problem& problem, const conda::MatchSpec& spec) {
  if (spec.name() == "__glibc" && problem.host.glibc && !accepts(spec, "2.0")) {
    for (std::uint64_t minor = 1; minor <= problem.host.glibc->part(1); ++minor) {
      if (accepts(spec, Dotted::of(2, minor).str())) return {.glibc = Dotted::of(2, minor)};
    }
  }
  if (spec.name() == "__cuda" && !problem.host.cpu_only && !accepts(spec, "0")) {
    for (const auto& [cuda, driver] : problem.book().cuda_drivers(problem.host.platform)) {
      if (accepts(spec, cuda.str())) {
        return {.driver = Dotted::parse(std::to_string(driver.part(0)))};  // its branch, as in check_cuda
      }
    }
  }
  return {};
}

}  // namespace gpuenv::resolve
