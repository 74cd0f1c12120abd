#include "gpuenv/fetch/url.hpp"
#include "gpuenv/os/umask.hpp"
#include "gpuenv/os/user_files.hpp"
#include "gpuenv/registry/sources.hpp"
#include "shared.hpp"

namespace gpuenv::cli {
namespace {

std::string checked_address(const std::string& source, const std::string& text, Console& console) {
  std::string url = registry::parse_source_url(text, "the command line", {}).url;
  if (const auto path = fetch::local_path(url); path && !fs::exists(*path)) {
    throw Error(Failure::input, "'" + text + "' is neither a URL nor a folder that exists")
        .with_hint("a URL begins with https:// or http://");
  }
  const std::string nearest = did_you_mean(source, manifest::standard_sources());
  if (!nearest.empty() && !contains(manifest::standard_sources(), source)) {
    console.warn("'" + source + "' is a new source; " + nearest);
  }
  return url;
}

void change(const Arguments& arguments, const fs::path& file, Console& console) {
  const std::string action = arguments.value("ACTION");
  const std::string name = arguments.value("NAME");
  const Strings actions{"set", "unset", "mirror"};
  if (!contains(actions, action)) {
    throw Error(Failure::input, "unknown action '" + action + "'")
        .with_hint(nearest_or_all(action, actions, "actions"));
  }
  if (!manifest::is_valid_name(name) || arguments.has("ADDRESS") != (action == "set")) {
    throw Error(Failure::input,
                "the forms are 'config set SOURCE ADDRESS', 'config unset SOURCE' and 'config mirror NAME'");
  }
  const os::OwnUmask umask;
  const os::DirectoryLock lock(os::real_directory_of(file));
  registry::UserConfig config = registry::UserConfig::read(file);
  if (action == "set") {
    Strings urls;
    for (const std::string& text : arguments.values("ADDRESS")) urls.push_back(checked_address(name, text, console));
    config.sources[name] = join(urls, "\n");
  } else if (action == "unset") {
    if (config.sources.erase(name) == 0) throw Error(Failure::input, "'" + name + "' is not set in " + file.string());
  } else if (name == "none") {
    config.sources.erase("pypi");
    config.sources.erase("conda-forge");
  } else {
    for (const auto& [source, address] : registry::mirror_preset(name)) config.sources[source] = address;
  }
  config.write(file);
}

int run_config(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const workflow::Settings& settings = invocation.settings;
  if (arguments.has("ACTION")) change(arguments, settings.config_file, invocation.console);

  std::optional<manifest::Manifest> manifest;
  if (arguments.has("--file") || local_manifest()) manifest = manifest::read_manifest(manifest_file(arguments));
  fetch::Fetcher unused({.offline = true});
  const fetch::Cache cache(unused, settings.home / "cache");
  const registry::Sources sources(settings.environment, settings.config_file, manifest ? &*manifest : nullptr, cache);

  Value list = Value::list();
  std::vector<Strings> rows{{"SOURCE", "ADDRESS", "FROM"}};
  for (const std::string& name : sources.names()) {
    const auto found = sources.find(name);
    if (arguments.value("ACTION") == "set" && name == arguments.value("NAME") && found &&
        found->origin != settings.config_file) {
      invocation.console.warn(found->origin + " outranks this setting");
    }
    const Value address = found ? Value(fetch::redacted(found->url)) : Value();
    const Value origin = found ? Value(found->origin) : Value();
    Strings mirrors = found ? found->mirrors : Strings();
    for (std::string& mirror : mirrors) mirror = fetch::redacted(mirror);
    list.push(Value::map().set("name", name).set("address", address).set("origin", origin).set("mirrors", mirrors));
    rows.push_back(
        {name, address.text_or("none"), origin.text_or("set one with 'gpuenv config set " + name + " URL'")});
    for (const std::string& mirror : mirrors) rows.push_back({"", mirror, "its next mirror"});
  }
  if (invocation.json()) {
    print_json(Value::map()
                   .set("home", settings.home.string())
                   .set("config_file", settings.config_file.string())
                   .set("sources", std::move(list)));
  } else {
    print_table({{"home", settings.home.string()}, {"config", settings.config_file.string()}, {""}});
    print_table(rows);
  }
  return 0;
}

}  // namespace

Command config_command() {
  return {"config",
          "Show where each source is and why, or change that",
          {{"ACTION", "", "set, unset or mirror"},
           {"NAME", "", "A source; for mirror: tuna, ustc, aliyun or none"},
           {"ADDRESS", "", "A URL or a folder; further ones are its mirrors", true},
           {"-f,--file", "FILE", "Also show this manifest's sources (default: gpuenv.yaml)"},
           json_option()},
          {"gpuenv config set pypi https://index.example.org/simple", "gpuenv config mirror tuna"},
          run_config};
}

}  // namespace gpuenv::cli
