// Defines the command `config`, which shows the sources' URLs and changes them in the user's configuration file.
#include "gpuenv/workflow/config.hpp"
#include "gpuenv/manifest/manifest.hpp"
#include "options.hpp"

namespace gpuenv::cli {
namespace {

/// Reads `set SOURCE URL...`, `unset SOURCE` or `mirror NAME`. Any other form throws Failure::input.
workflow::ConfigChange change_of(const Arguments& arguments) {
  const std::string action = arguments.value("ACTION");
  const std::string name = arguments.value("NAME");
  const Strings actions{"set", "unset", "mirror"};
  if (!contains(actions, action)) {
    throw Error(Failure::input, "unknown action '" + action + "'")
        .with_hint(nearest_or_all(action, actions, "actions"));
  }
  if (!manifest::is_valid_name(name) || arguments.has("URL") != (action == "set")) {
    throw Error(Failure::input,
                "the forms are 'config set SOURCE URL', 'config unset SOURCE' and 'config mirror NAME'");
  }
  using Kind = workflow::ConfigChange::Kind;
  return {action == "set" ? Kind::set : action == "unset" ? Kind::unset : Kind::mirror, name, arguments.values("URL")};
}

int run_config(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const workflow::Settings& settings = invocation.settings;
  if (arguments.has("ACTION")) workflow::change_config(change_of(arguments), settings, invocation.console);

  Value list = Value::list();
  std::vector<Strings> rows{{"SOURCE", "URL", "FROM"}};
  for (const auto& [name, url, origin, mirrors] : workflow::list_sources(manifest_file_if_any(arguments), settings)) {
    if (arguments.value("ACTION") == "set" && name == arguments.value("NAME") && url &&
        origin != settings.config_file) {
      invocation.console.warn(origin + " outranks this setting");
    }
    Value entry = Value::map().set("name", name).set("address", url ? Value(*url) : Value());
    list.push(entry.set("origin", url ? Value(origin) : Value()).set("mirrors", mirrors));
    rows.push_back({name, url.value_or("none"), url ? origin : "set one with 'gpuenv config set " + name + " URL'"});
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
          "Show or change the URLs of package sources",
          {{"ACTION", "", "The change to make: set, unset or mirror (default: only show the sources)"},
           {"NAME", "", "The source to set or unset; for mirror, a preset such as tuna, or none"},
           {"URL", "", "The URL or directory to set the source to; any further ones are its mirrors", true},
           {"-f,--file", "FILE", "Also show this manifest's sources (default: gpuenv.yaml)"},
           json_option()},
          {"gpuenv config set pypi https://index.example.org/simple", "gpuenv config mirror tuna"},
          run_config};
}

}  // namespace gpuenv::cli
