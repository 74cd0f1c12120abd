#include "client_settings.hpp"

#include <fmt/core.h>

#include <utility>

#include "gpuenv/fetch/url.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/prefix/layout.hpp"

namespace gpuenv::workflow {
namespace {

fs::path user_config_folder(const os::Environment& environment) {
  const std::string folder = os::lookup(environment, "XDG_CONFIG_HOME");
  return folder.empty() ? fs::path(os::lookup(environment, "HOME")) / ".config" : fs::path(folder);
}

/// Later files win.
std::vector<fs::path> pip_files(const os::Environment& environment) {
  const std::string named = os::lookup(environment, "PIP_CONFIG_FILE");
  if (named == "/dev/null") return {};
  std::vector<fs::path> files;
  const std::string system_folders = os::lookup(environment, "XDG_CONFIG_DIRS");
  for (const std::string& folder : split(system_folders.empty() ? "/etc/xdg" : system_folders, ':')) {
    files.push_back(fs::path(folder) / "pip/pip.conf");
  }
  files.emplace_back("/etc/pip.conf");
  if (os::try_read_file(named)) {
    files.emplace_back(named);
  } else {
    files.push_back(fs::path(os::lookup(environment, "HOME")) / ".pip/pip.conf");
    files.push_back(user_config_folder(environment) / "pip/pip.conf");
  }
  return files;
}

/// `index-url` by section.
TextMap index_urls_in(const std::string& ini) {
  TextMap urls;
  std::string section;
  bool continues = false;  // the value is on the next, indented line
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

/// Later files win.
std::vector<fs::path> condarc_files(const os::Environment& environment) {
  const fs::path home = os::lookup(environment, "HOME");
  std::vector<fs::path> files;
  for (const fs::path& folder :
       {fs::path("/etc/conda"), fs::path("/var/lib/conda"), fs::path(os::lookup(environment, "CONDA_ROOT")),
        user_config_folder(environment) / "conda", home / ".conda"}) {
    if (folder.empty()) continue;
    files.insert(files.end(), {folder / ".condarc", folder / "condarc"});
    for (const fs::path& file : os::list_if_readable(folder / "condarc.d")) files.push_back(file);
  }
  files.insert(files.end(), {home / ".condarc", home / ".mambarc", os::lookup(environment, "CONDARC")});
  return files;
}

std::string under(std::string_view base, const std::string& channel) {
  while (base.ends_with('/')) base.remove_suffix(1);
  return fmt::format("{}/{}", base, channel);
}

/// A place that this file gives for this one channel; empty when it gives none.
std::string channel_place(const Value& condarc, const std::string& channel) {
  if (const Value& base = condarc["custom_channels"][channel]; base.present()) return under(base.text(), channel);
  if (const Strings mirrors = condarc["mirrored_channels"][channel].texts(); !mirrors.empty()) {
    return join(mirrors, "\n");
  }
  for (const std::string& listed : condarc["channels"].texts()) {
    if (contains(listed, "://") && under(listed, "").ends_with("/" + channel + "/")) return listed;
  }
  return "";
}

/// The word after `label` in what a client prints, if it is a URL.
std::optional<Address> ask_client(os::Environment environment, const fetch::Cache& cache, const Strings& arguments,
                                  const Strings& labels) {
  const auto program = os::find_program(arguments.front(), environment);
  if (!program) return std::nullopt;
  const std::string key = fmt::format("client {} {} {} {}", program->string(), fs::file_size(*program),
                                      fs::last_write_time(*program).time_since_epoch().count(), join(arguments, " "));
  auto url = cache.recall(key);
  if (!url) {
    std::erase_if(environment, [](const auto& variable) { return variable.first.starts_with("PIP_"); });
    environment["PIP_CONFIG_FILE"] = "/dev/null";
    environment["COLUMNS"] = "1000";
    const os::Outcome outcome = os::run({arguments, environment, {}, std::chrono::seconds(30)});
    std::string_view text = outcome.output;
    for (const std::string& label : labels) text = cut(text, label).second;
    text = trim(text);
    url = text.substr(0, text.find_first_of(") \n"));
    if (!url->starts_with("http")) return std::nullopt;
    if (fetch::masked(*url) == *url) cache.remember(key, *url);
  }
  return parse_address(*url, "the default of " + program->string(), {});
}

}  // namespace

std::optional<Address> pip_setting(const os::Environment& environment) {
  if (const std::string url = os::lookup(environment, "PIP_INDEX_URL"); !url.empty()) {
    return parse_address(url, "PIP_INDEX_URL", {});
  }
  std::map<std::string, Address> by_section;
  for (const fs::path& file : pip_files(environment)) {
    for (const auto& [section, url] : index_urls_in(os::try_read_file(file).value_or(""))) {
      by_section[section] = {url, file.string()};
    }
  }
  for (const char* section : {"install", "global"}) {
    if (const Address& found = by_section[section]; !found.url.empty()) {
      return parse_address(found.url, found.origin, {});
    }
  }
  return std::nullopt;
}

std::optional<Address> conda_setting(const os::Environment& environment, const std::string& channel) {
  Address own;
  Address alias;
  for (const fs::path& file : condarc_files(environment)) {
    const Value condarc = parse_yaml(os::try_read_file(file).value_or(""), file.string());
    if (std::string place = channel_place(condarc, channel); !place.empty()) own = {std::move(place), file.string()};
    if (condarc["channel_alias"].present()) alias = {under(condarc["channel_alias"].text(), channel), file.string()};
  }
  if (const std::string base = os::lookup(environment, "CONDA_CHANNEL_ALIAS"); !base.empty()) {
    alias = {under(base, channel), "CONDA_CHANNEL_ALIAS"};
  }
  // The alias would answer for any name, that of a private Python index too.
  const Address& found = own.url.empty() && channel == "conda-forge" ? alias : own;
  if (found.url.empty()) return std::nullopt;
  return parse_address(prefix::expand_variables(found.url, environment), found.origin, {});
}

std::optional<Address> pip_default(const os::Environment& environment, const fetch::Cache& cache) {
  for (const char* client : {"pip", "pip3"}) {
    if (auto found = ask_client(environment, cache, {client, "install", "--help"}, {"-i, --index-url", "(default"})) {
      return found;
    }
  }
  return std::nullopt;
}

std::optional<Address> conda_default(const os::Environment& environment, const fetch::Cache& cache,
                                     const std::string& channel) {
  for (const char* command : {"micromamba config list channel_alias --all", "mamba config list channel_alias --all",
                              "conda config --show channel_alias"}) {
    if (const auto found = ask_client(environment, cache, words(command), {"channel_alias:"})) {
      return Address{under(found->url, channel), found->origin};
    }
  }
  return std::nullopt;
}

}  // namespace gpuenv::workflow
