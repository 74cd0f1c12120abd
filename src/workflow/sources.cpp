#include "gpuenv/workflow/sources.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "client_settings.hpp"
#include "gpuenv/fetch/url.hpp"
#include "gpuenv/manifest/sites.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/os/user_files.hpp"

namespace gpuenv::workflow {

using manifest::built_in_addresses;
using manifest::source_variable;

UserConfig UserConfig::read(const fs::path& file) {
  // To go on without its settings could send a private package's name to a public index.
  const Value document = parse_yaml(os::status_of(file) ? os::read_if_present(file).value_or("") : "", file.string());
  document.allow_keys({"sources"});
  UserConfig config;
  for (const Value& source : document["sources"].members()) config.sources[source.key()] = join(source.texts(), "\n");
  return config;
}

void UserConfig::write(const fs::path& file) const {
  Value addresses = Value::map();
  for (const auto& [name, text] : sources) addresses.set(name, contains(text, "\n") ? Value(split(text, '\n')) : text);
  os::save_private_file(file, to_yaml(Value::map().set("sources", addresses)));  // URLs may hold credentials
}

TextMap mirror_preset(const std::string& name) {
  const TextMap& hosts = manifest::public_mirrors();
  if (!hosts.contains(name)) {
    throw Error(Failure::input, "unknown mirror '" + name + "'")
        .with_hint(nearest_or_all(name, {"aliyun", "tuna", "ustc", "none"}, "mirrors"));
  }
  return {{"pypi", hosts.at(name) + (name == "tuna" ? "/pypi/web/simple" : "/pypi/simple")},
          {"conda-forge", hosts.at(name) + "/anaconda/cloud/conda-forge"}};
}

Address parse_address(const std::string& text, const std::string& origin, const fs::path& relative_to) {
  Strings texts = words(text);
  if (texts.empty() ||
      !std::all_of(texts.begin(), texts.end(), [](const std::string& each) { return contains(each, "://"); })) {
    texts = split(trim(text), '\n');
  }
  Strings urls;
  for (const std::string& each : texts) {
    const auto url = fetch::address_to_url(each, relative_to);
    if (!url) {
      throw Error(Failure::input, fmt::format("'{}' (from {}) is not an http, https or file URL, nor a folder",
                                              fetch::redacted(each), origin))
          .with_hint(contains(each, "@") ? "in a password, write '/', '#' and '?' as %2F, %23 and %3F" : "");
    }
    urls.push_back(*url);
  }
  return {urls.front(), origin, {urls.begin() + 1, urls.end()}};
}

os::Environment without_secrets(os::Environment environment) {
  std::erase_if(environment, [](const auto& variable) {
    return variable.first.starts_with("GPUENV_USERNAME_") || variable.first.starts_with("GPUENV_PASSWORD_") ||
           (variable.first.starts_with("GPUENV_SOURCE_") && fetch::censored(variable.second) != variable.second);
  });
  return environment;
}

Sources::Sources(const Settings& settings, const manifest::Manifest* manifest, const fetch::Cache& cache)
    : settings_(settings), manifest_(manifest), cache_(cache), config_(UserConfig::read(settings.config_file)) {}

std::optional<Address> Sources::find(const std::string& source) const {
  const os::Environment& environment = settings_.environment;
  if (const std::string text = os::lookup(environment, source_variable(source)); !text.empty()) {
    return parse_address(text, source_variable(source), {});
  }
  if (const std::string text = os::lookup(config_.sources, source); !text.empty()) {
    return parse_address(text, settings_.config_file.string(), settings_.config_file.parent_path());
  }
  if (const std::string text = manifest_ != nullptr ? os::lookup(manifest_->sources, source) : ""; !text.empty()) {
    return parse_address(text, manifest_->file.string(), manifest_->file.parent_path());
  }
  std::optional<Address> found;
  if (source == "pypi") {
    found = pip_setting(environment);
    if (!found) found = pip_default(environment, cache_);
  } else if (source == "conda-forge" || !built_in_addresses().contains(source)) {
    found = conda_setting(environment, source);
    if (!found && source == "conda-forge") found = conda_default(environment, cache_, source);
  }
  if (!found && built_in_addresses().contains(source)) found = {built_in_addresses().at(source), "built in"};
  return found;
}

std::string Sources::url(const std::string& source) const {
  if (const auto known = remaining_.find(source); known != remaining_.end()) return known->second.front();
  if (auto found = find(source)) {
    const std::string user = os::lookup(settings_.environment, source_variable(source, "USERNAME"));
    const std::string password = os::lookup(settings_.environment, source_variable(source, "PASSWORD"));
    // They are for one host, and so not for the mirrors.
    if (!password.empty()) {
      found->url = fetch::with_credentials(found->url, user.empty() ? "__token__" : user, password);
    }
    found->mirrors.insert(found->mirrors.begin(), found->url);
    remaining_[source] = std::move(found->mirrors);
    return found->url;
  }
  throw Error(Failure::input, fmt::format("no address is known for the source '{}'", source))
      .with_hint(fmt::format("run 'gpuenv config set {} URL', or set {}{}", source, source_variable(source),
                             source == "pypi" ? ", or install pip, whose default is then used" : ""));
}

bool Sources::has_fallback(const std::string& source) const {
  const auto known = remaining_.find(source);
  return known != remaining_.end() && known->second.size() > 1;
}

bool Sources::fail_over(const std::string& source) {
  if (!has_fallback(source)) return false;
  remaining_[source].erase(remaining_[source].begin());
  return true;
}

Strings Sources::names() const {
  Strings names = manifest::standard_sources();
  for (const TextMap& declared : {config_.sources, manifest_ != nullptr ? manifest_->sources : TextMap()}) {
    for (const auto& entry : declared) {
      if (!contains(names, entry.first)) names.push_back(entry.first);
    }
  }
  return names;
}

}  // namespace gpuenv::workflow
