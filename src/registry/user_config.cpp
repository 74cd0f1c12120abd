#include "gpuenv/registry/user_config.hpp"

#include "gpuenv/manifest/sites.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/os/user_files.hpp"

namespace gpuenv::registry {

UserConfig UserConfig::read(const fs::path& file) {
  // To go on without its settings could send a private package's name to a public index.
  const Value document = parse_yaml(os::status_of(file) ? os::read_if_present(file).value_or("") : "", file.string());
  document.allow_keys({"sources"});
  UserConfig config;
  for (const Value& source : document["sources"].members()) config.sources[source.key()] = join(source.texts(), "\n");
  return config;
}

void UserConfig::write(const fs::path& file) const {
  Value urls = Value::map();
  for (const auto& [name, text] : sources) urls.set(name, contains(text, "\n") ? Value(split(text, '\n')) : text);
  os::save_private_file(file, to_yaml(Value::map().set("sources", urls)));  // URLs may hold credentials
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

}  // namespace gpuenv::registry
