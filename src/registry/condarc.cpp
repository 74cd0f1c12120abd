#include "condarc.hpp"

#include <fmt/core.h>

#include "clients.hpp"
#include "gpuenv/base/value.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/os/standard_paths.hpp"

namespace gpuenv::registry {
namespace {

/// Lists conda's configuration files in the order in which conda reads them, so that a later one wins.
std::vector<fs::path> condarc_files(const os::Environment& environment) {
  const fs::path home = os::lookup(environment, "HOME");
  std::vector<fs::path> files;
  for (const fs::path& directory : {os::system_config_directory() / "conda", os::system_state_directory() / "conda",
                                    fs::path(os::lookup(environment, "CONDA_ROOT")),
                                    user_config_directory(environment) / "conda", home / ".conda"}) {
    if (directory.empty()) continue;
    files.insert(files.end(), {directory / ".condarc", directory / "condarc"});
    for (const fs::path& file : os::list_if_readable(directory / "condarc.d")) files.push_back(file);
  }
  files.insert(files.end(), {home / ".condarc", home / ".mambarc", os::lookup(environment, "CONDARC")});
  return files;
}

std::string under(std::string_view base, const std::string& channel) {
  while (base.ends_with('/')) base.remove_suffix(1);
  return fmt::format("{}/{}", base, channel);
}

/// Returns the URL that a .condarc gives for this one channel, or an empty string if it gives none.
std::string channel_url(const Value& condarc, const std::string& channel) {
  if (const Value& base = condarc["custom_channels"][channel]; base.present()) return under(base.text(), channel);
  if (const Strings mirrors = condarc["mirrored_channels"][channel].texts(); !mirrors.empty()) {
    return join(mirrors, "\n");
  }
  for (const std::string& listed : condarc["channels"].texts()) {
    if (fetch::Url(listed).has_scheme() && under(listed, "").ends_with("/" + channel + "/")) return listed;
  }
  return "";
}

}  // namespace

std::optional<SourceUrl> conda_setting(const os::Environment& environment, const std::string& channel) {
  SourceUrl own;
  SourceUrl alias;
  for (const fs::path& file : condarc_files(environment)) {
    const Value condarc = parse_yaml(os::try_read_file(file).value_or(""), file.string());
    if (std::string url = channel_url(condarc, channel); !url.empty()) own = {std::move(url), file.string()};
    if (condarc["channel_alias"].present()) alias = {under(condarc["channel_alias"].text(), channel), file.string()};
  }
  if (const std::string base = os::lookup(environment, "CONDA_CHANNEL_ALIAS"); !base.empty()) {
    alias = {under(base, channel), "CONDA_CHANNEL_ALIAS"};
  }
  // The alias is used only for conda-forge, since it would answer for any name, even that of a private Python index.
  const SourceUrl& found = own.url.empty() && channel == "conda-forge" ? alias : own;
  if (found.url.empty()) return std::nullopt;
  return parse_source_url(os::expand_variables(found.url, environment), found.origin, {});
}

std::optional<SourceUrl> conda_default(const os::Environment& environment, const fetch::Cache& cache,
                                       const std::string& channel) {
  for (const char* command : {"micromamba config list channel_alias --all", "mamba config list channel_alias --all",
                              "conda config --show channel_alias"}) {
    if (const auto found = ask_client(environment, cache, words(command), {"channel_alias:"})) {
      return SourceUrl{under(found->url, channel), found->origin};
    }
  }
  return std::nullopt;
}

}  // namespace gpuenv::registry
