#include "gpuenv/prefix/layout.hpp"

namespace gpuenv::prefix {

std::optional<PythonLayout> PythonLayout::of(const std::vector<lock::Package>& packages) {
  const lock::Package* python = lock::find_package(packages, true, "python");
  if (python == nullptr) return std::nullopt;
  const auto [major, rest] = cut(python->version, ".");
  const std::string minor = std::string(major) + "." + std::string(cut(rest, ".").first);
  return PythonLayout{minor, "bin/python" + minor,
                      python->site_packages.empty() ? "lib/python" + minor + "/site-packages" : python->site_packages};
}

std::string expand_variables(std::string_view text, const os::Environment& environment) {
  std::string expanded;
  while (contains(cut(text, "${").second, "}")) {
    const auto [before, after] = cut(text, "${");
    const auto [name, rest] = cut(after, "}");
    expanded.append(before).append(os::lookup(environment, std::string(name)));
    text = rest;
  }
  return std::string(trim(expanded.append(text)));
}

}  // namespace gpuenv::prefix
