#include "gpuenv/workflow/config.hpp"

#include "gpuenv/fetch/url.hpp"
#include "gpuenv/os/temporary.hpp"
#include "gpuenv/os/umask.hpp"
#include "gpuenv/os/user_files.hpp"
#include "gpuenv/registry/sources.hpp"

namespace gpuenv::workflow {
namespace {

/// Returns the URL for `text`, which may be a path that must then exist. Warns if `source` looks like a misspelling of
/// a standard source.
std::string checked_url(const std::string& source, const std::string& text, Reporter& reporter) {
  std::string url = registry::parse_source_url(text, "the command line", {}).url;
  if (const auto path = fetch::Url(url).local_path(); path && !fs::exists(*path)) {
    throw Error(Failure::input, "'" + text + "' is neither a URL nor a directory that exists")
        .with_hint("a URL begins with https:// or http://");
  }
  const std::string nearest = did_you_mean(source, manifest::standard_sources());
  if (!nearest.empty() && !contains(manifest::standard_sources(), source)) {
    reporter.warn("'" + source + "' is a new source; " + nearest);
  }
  return url;
}

}  // namespace

void change_config(const ConfigChange& change, const Settings& settings, Reporter& reporter) {
  const fs::path& file = settings.config_file;
  const os::OwnUmask umask;
  const os::DirectoryLock exclusive(os::real_directory_of(file));
  registry::UserConfig config = registry::UserConfig::read(file);
  if (change.kind == ConfigChange::Kind::set) {
    Strings urls;
    for (const std::string& text : change.urls) urls.push_back(checked_url(change.name, text, reporter));
    config.sources[change.name] = join(urls, "\n");
  } else if (change.kind == ConfigChange::Kind::unset) {
    if (config.sources.erase(change.name) == 0) {
      throw Error(Failure::input, "'" + change.name + "' is not set in " + file.string());
    }
  } else if (change.name == "none") {
    config.sources.erase("pypi");
    config.sources.erase("conda-forge");
  } else {
    for (const auto& [source, url] : registry::mirror_preset(change.name)) config.sources[source] = url;
  }
  config.write(file);
}

std::vector<SourceSetting> list_sources(const std::optional<fs::path>& manifest_file, const Settings& settings) {
  std::optional<manifest::Manifest> manifest;
  if (manifest_file) manifest = manifest::read_manifest(*manifest_file);
  fetch::Fetcher offline({.offline = true});
  const fetch::Cache cache(offline, settings.home / "cache");
  const registry::Sources sources(settings.environment, settings.config_file, manifest ? &*manifest : nullptr, cache);

  std::vector<SourceSetting> list;
  for (const std::string& name : sources.names()) {
    SourceSetting& setting = list.emplace_back(SourceSetting{name});
    const auto found = sources.find(name);
    if (!found) continue;
    setting.url = fetch::redacted(found->url);
    setting.origin = found->origin;
    for (const auto& mirror : found->mirrors) setting.mirrors.push_back(fetch::redacted(mirror));
  }
  return list;
}

}  // namespace gpuenv::workflow
