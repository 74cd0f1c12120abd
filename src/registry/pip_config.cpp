#include "pip_config.hpp"

#include <utility>

#include "clients.hpp"
#include "gpuenv/base/value.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/os/standard_paths.hpp"

namespace gpuenv::registry {
namespace {

/// Lists pip's configuration files in the order in which pip reads them, so that a later one wins.
std::vector<fs::path> pip_files(const os::Environment& environment) {
  const std::string named = os::lookup(environment, "PIP_CONFIG_FILE");
  if (named == os::null_device().string()) return {};
  std::vector<fs::path> files;
  std::string system_directories = os::lookup(environment, "XDG_CONFIG_DIRS");
  if (system_directories.empty()) system_directories = (os::system_config_directory() / "xdg").string();
  for (const std::string& directory : split(system_directories, os::search_path_separator())) {
    files.push_back(fs::path(directory) / "pip/pip.conf");
  }
  files.push_back(os::system_config_directory() / "pip.conf");
  if (os::try_read_file(named)) {
    files.emplace_back(named);
  } else {
    files.push_back(fs::path(os::lookup(environment, "HOME")) / ".pip/pip.conf");
    files.push_back(user_config_directory(environment) / "pip/pip.conf");
  }
  return files;
}

/// Returns the `index-url` of each section of a pip.conf.
TextMap index_urls_in(const std::string& ini) {
  TextMap urls;
  std::string section;
  bool continues = false;  // This is set when the value is on the next, indented line.
  for (const std::string& raw : split(decode_text(ini), '\n')) {
    const std::string_view line = trim(raw);
    if (line.empty() || line.starts_with('#') || line.starts_with(';')) continue;
    const std::size_t separator = line.find_first_of("=:");
    if (std::exchange(continues, false) && is_space(raw.front())) {
      urls[section] = line;
    } else if (line.starts_with('[')) {
      section = cut(line.substr(1), "]").first;
    } else if (separator != std::string_view::npos &&
               replace_all(lower(trim(line.substr(0, separator))), "_", "-") == "index-url") {
      urls[section] = trim(line.substr(separator + 1));
      continues = urls[section].empty();
    }
  }
  return urls;
}

}  // namespace

std::optional<SourceUrl> pip_setting(const os::Environment& environment) {
  if (const std::string url = os::lookup(environment, "PIP_INDEX_URL"); !url.empty()) {
    return parse_source_url(url, "PIP_INDEX_URL", {});
  }
  std::map<std::string, SourceUrl> by_section;
  for (const fs::path& file : pip_files(environment)) {
    for (const auto& [section, url] : index_urls_in(os::try_read_file(file).value_or(""))) {
      by_section[section] = {url, file.string()};
    }
  }
  for (const char* section : {"install", "global"}) {
    if (const SourceUrl& found = by_section[section]; !found.url.empty()) {
      return parse_source_url(found.url, found.origin, {});
    }
  }
  return std::nullopt;
}

std::optional<SourceUrl> pip_default(const os::Environment& environment, const fetch::Cache& cache) {
  for (const char* client : {"pip", "pip3"}) {
    if (auto found = ask_client(environment, cache, {client, "install", "--help"}, {"-i, --index-url", "(default"})) {
      return found;
    }
  }
  return std::nullopt;
}

}  // namespace gpuenv::registry
