#include "gpuenv/prefix/layout.hpp"

#include "gpuenv/os/system.hpp"

namespace gpuenv::prefix {
namespace {

constexpr Layout on_linux(Platform platform) {
  return {.bin = "bin",
          .lib = "lib",
          .scripts = "bin",
          .interpreter = "bin/python",
          .c_compiler = "bin/gcc",
          .cxx_compiler = "bin/g++",
          .python_program_pattern = "bin/python{}",
          .site_packages_pattern = "lib/python{}/site-packages",
          .python_headers_pattern = "include/python{}",
          .sysconfig_glob = "lib/python*/_sysconfigdata*.py",
          .post_link_pattern = "bin/.{}-post-link.sh",
          .script_shell = "bash",
          .script_extension = ".sh",
          .pip_config = "pip.conf",
          .program_path = {"PATH", ':'},
          .platform = platform};
}

constexpr Layout linux_64 = on_linux(Platform::linux_64);
constexpr Layout linux_aarch64 = on_linux(Platform::linux_aarch64);

}  // namespace

const Layout& Layout::of(Platform platform) {
  if (!is_linux(platform)) throw Error(Failure::other, "gpuenv does not run on " + to_string(platform));
  return platform == Platform::linux_64 ? linux_64 : linux_aarch64;
}

const Layout& Layout::native() {
  return of(os::platform());
}

PythonLayout Layout::python(std::string_view version) const {
  const auto [major, rest] = cut(version, ".");
  const std::string minor = std::string(major) + "." + std::string(cut(rest, ".").first);
  return {minor, replace_all(python_program_pattern, "{}", minor), replace_all(site_packages_pattern, "{}", minor),
          replace_all(python_headers_pattern, "{}", minor)};
}

std::string Layout::post_link_script(std::string_view package) const {
  return replace_all(post_link_pattern, "{}", package);
}

std::optional<PythonLayout> PythonLayout::of(const std::vector<lock::Package>& packages) {
  const lock::Package* python = lock::find_package(packages, lock::Ecosystem::conda, "python");
  if (python == nullptr) return std::nullopt;
  PythonLayout layout = Layout::native().python(python->version);
  // A free-threaded build, for example, names another directory in its metadata.
  if (!python->conda().site_packages.empty()) layout.site_packages = python->conda().site_packages;
  return layout;
}

}  // namespace gpuenv::prefix
