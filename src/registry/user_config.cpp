#include "gpuenv/registry/user_config.hpp"

#include "gpuenv/manifest/standard_sources.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/os/user_files.hpp"

namespace gpuenv::registry {

UserConfig UserConfig::read(const fs::path& file) {
  // A file that exists but cannot be read is an error. Going on without its settings could send a private package's
  // name to a public index.
  const Value document = parse_yaml(os::status_of(file) ? os::read_if_present(file).value_or("") : "", file.string());
  document.allow_keys({"sources"});
  UserConfig config;
  for (const Value& source : document["sources"].members()) config.sources[source.key()] = join(source.texts(), "\n");
  return config;
}

void UserConfig::write(const fs::path& file) const {
  Value urls = Value::map();
  for (const auto& [name, text] : sources) urls.set(name, contains(text, "\n") ? Value(split(text, '\n')) : text);
  os::save_private_file(file, to_yaml(Value::map().set("sources", urls)));  // The URLs may hold credentials.
}

TextMap mirror_preset(const std::string& name) {
  Strings names;
  for (const auto& [known, preset] : manifest::mirror_presets()) {
    if (known == name) return preset.sources;
    names.push_back(known);
  }
  names.emplace_back("none");
  throw Error(Failure::input, "unknown mirror '" + name + "'").with_hint(nearest_or_all(name, names, "mirrors"));
}

}  // namespace gpuenv::registry
