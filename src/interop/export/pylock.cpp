// Writes pylock.toml, the lockfile of PEP 751.
#include <fmt/core.h>

#include <variant>

#include "export/package_lists.hpp"
#include "gpuenv/base/overloaded.hpp"
#include "gpuenv/python/version.hpp"

namespace gpuenv::interop {
namespace {

/// Returns the keys of a Python package's table that follow its name.
std::string origin_keys(const ExportInput& input, const lock::Package& package) {
  const std::string subdirectory =
      package.build.subdirectory.empty() ? "" : ", subdirectory = " + in_quotes(package.build.subdirectory);
  const std::string version = "version = " + in_quotes(package.version) + "\n";
  const std::string sums = fmt::format("size = {}, hashes = {{ sha256 = \"{}\" }}", package.size, package.sha256.hex());
  const auto archive = [&](const char* key, const std::string& location) {
    return fmt::format("{}archive = {{ {} = {}, {}{} }}\n", version, key, in_quotes(location), sums, subdirectory);
  };
  return std::visit(
      Overloaded{[&](const lock::DirectoryOrigin& directory) {
                   return fmt::format("directory = {{ path = {}, editable = {}{} }}\n", in_quotes(directory.path),
                                      directory.editable, subdirectory);
                 },
                 [&](const lock::GitOrigin& git) {
                   return fmt::format("vcs = {{ type = \"git\", url = {}, commit-id = {}{} }}\n", in_quotes(git.url),
                                      in_quotes(git.commit), subdirectory);
                 },
                 [&](const lock::UrlOrigin& remote) { return archive("url", remote.url); },
                 [&](const lock::FileOrigin& file) { return archive("path", file.path); },
                 [&](const auto& /*on_an_index*/) {
                   const std::string file = fmt::format("{{ name = {}, url = {}, {} }}", in_quotes(package.file),
                                                        in_quotes(input.package_url(package)), sums);
                   return version + (package.is_built() ? "sdist = " + file + "\n" : "wheels = [" + file + "]\n");
                 }},
      package.origin);
}

}  // namespace

std::string pylock(const ExportInput& input) {
  report_omissions(input, false, true);
  std::string text = "lock-version = \"1.0\"\ncreated-by = \"gpuenv\"\n";
  const lock::Package* python = lock::find_package(input.target.packages, lock::Ecosystem::conda, "python");
  if (const auto version = python != nullptr ? python::Version::parse(python->version) : std::nullopt) {
    text += fmt::format("requires-python = \"=={}.{}.*\"\n", version->part(0), version->part(1));
  }
  std::string packages;
  for (const lock::Package& package : input.target.packages) {
    if (package.is_python()) {
      packages += "\n[[packages]]\nname = " + in_quotes(package.name) + "\n" + origin_keys(input, package);
    }
  }
  return text + (packages.empty() ? "packages = []\n" : packages);
}

}  // namespace gpuenv::interop
