#include "gpuenv/prefix/layout.hpp"

namespace gpuenv::prefix {

std::optional<PythonLayout> PythonLayout::of(const std::vector<lock::Package>& packages) {
  const lock::Package* python = lock::find_package(packages, lock::Ecosystem::conda, "python");
  if (python == nullptr) return std::nullopt;
  const auto [major, rest] = cut(python->version, ".");
  const std::string minor = std::string(major) + "." + std::string(cut(rest, ".").first);
  return PythonLayout{
      minor, "bin/python" + minor,
      python->conda().site_packages.empty() ? "lib/python" + minor + "/site-packages" : python->conda().site_packages};
}

}  // namespace gpuenv::prefix
