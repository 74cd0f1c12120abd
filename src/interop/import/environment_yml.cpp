#include "import/environment_yml.hpp"

#include "import/requirements_txt.hpp"

namespace gpuenv::interop {

void read_environment_yml(const fs::path& file, DependencyFile& declared) {
  const auto origin = read_text(file);
  const Value document = parse_yaml(origin->text, file.string());
  declared.name = document["name"].text_or("");
  declared.channels = document["channels"].texts();
  declared.env = document["variables"].text_map();
  for (const Value& member : document.members()) {
    if (!contains(Strings{"name", "channels", "variables", "dependencies"}, member.key())) {
      declared.dropped.push_back(member.key() + ": a manifest has no such key");
    }
  }
  RequirementsReader pip(declared);
  for (const Value& entry : document.required("dependencies").items()) {
    if (entry.present() && !entry.is_map()) declared.conda.push_back(entry);
    if (!entry.is_map()) continue;
    entry.allow_keys({"pip"});
    for (const Value& line : entry["pip"].items()) {
      if (line.present()) pip.read_line(line.text(), origin, line.location().line);
    }
  }
}

}  // namespace gpuenv::interop
