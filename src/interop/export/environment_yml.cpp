// Writes conda's environment.yml, with the Python packages under `pip`.
#include <fmt/core.h>

#include "export/package_lists.hpp"
#include "gpuenv/manifest/edit.hpp"

namespace gpuenv::interop {

std::string environment_yml(const ExportInput& input) {
  report_omissions(input, true, true);
  Strings channels;
  std::string conda;
  Strings pip = index_options(input);
  for (const lock::Package& package : input.target.packages) {
    if (package.is_python()) pip.push_back(requirement_of(package));
    const auto* origin = package.from<lock::CondaOrigin>();
    if (origin == nullptr) continue;
    const std::string channel = origin->channel == "conda-forge" ? origin->channel : input.source_url(origin->channel);
    if (!contains(channels, channel)) channels.push_back(channel);
    conda += "  - " + manifest::scalar(fmt::format("{}={}={}", package.name, package.version, origin->build)) + "\n";
  }
  std::string text = "name: " + in_quotes(input.name) + "\nchannels:\n";
  for (const std::string& channel : channels) text += "  - " + manifest::scalar(channel) + "\n";
  text += "  - nodefaults\ndependencies:\n" + conda + (pip.empty() ? "" : "  - pip:\n");
  for (const std::string& line : pip) text += "      - " + manifest::scalar(line) + "\n";
  if (!input.target.env.empty()) text += "variables:\n";
  for (const auto& [name, value] : input.target.env) text += fmt::format("  {}: {}\n", name, in_quotes(value));
  return text;
}

}  // namespace gpuenv::interop
