#include "import/pixi.hpp"

#include <fmt/core.h>

#include "import/requirement_table.hpp"

namespace gpuenv::interop {
namespace {

using Role = DeclaredIndex::Role;

class PixiReader {
 public:
  PixiReader(const Document& document, DependencyFile& declared) : document_(document), declared_(declared) {}

  void read(const Value& root) {
    const Value& workspace = root["workspace"].present() ? root["workspace"] : root["project"];
    declared_.name = workspace["name"].text_or(declared_.name);
    read_channels(workspace);
    read_indexes(workspace["pypi-options"]);

    const Value& environment = root["environments"]["default"];
    const bool is_table = environment.is_map();
    if (!is_table || !is_set(environment["no-default-feature"])) read_feature(root);
    Strings unused = keys_of(root["feature"]);
    for (const Value& name : (is_table ? environment["features"] : environment).items()) {
      if (!root["feature"][name.text()].present()) throw name.error("there is no feature '" + name.text() + "'");
      read_feature(root["feature"][name.text()]);
      std::erase(unused, name.text());
    }
    if (!unused.empty()) {
      declared_.dropped.push_back("the features " + some_of(unused) + ": only the default environment is read");
    }
  }

 private:
  void read_feature(const Value& feature) {
    read_channels(feature);
    read_indexes(feature["pypi-options"]);
    // Of these tables, a later one overrides the entries of an earlier one.
    const Value& targets = feature["target"];
    const std::vector<const Value*> tables{&feature, &targets["unix"], &targets["linux"], &targets["linux-64"]};
    for (const Value* entry : merged(tables, "dependencies")) take_conda(*entry);
    for (const Value* entry : merged(tables, "pypi-dependencies")) take_pypi(*entry);
    for (const Value* table : tables) read_rest(*table);
    for (const std::string& target : keys_of(targets)) {
      if (!contains(Strings{"unix", "linux", "linux-64"}, target)) {
        declared_.dropped.push_back("the target " + target + ": it is for another system");
      }
    }
  }

  static std::vector<const Value*> merged(const std::vector<const Value*>& tables, const char* key) {
    std::vector<const Value*> entries;
    for (const Value* table : tables) {
      for (const Value& entry : (*table)[key].members()) {
        std::erase_if(entries, [&](const Value* earlier) { return earlier->key() == entry.key(); });
        entries.push_back(&entry);
      }
    }
    return entries;
  }

  void read_rest(const Value& table) {
    for (const Value& variable : table["activation"]["env"].members()) {
      if (contains(variable.text(), "$")) {
        declared_.dropped.push_back("the variable " + variable.key() + ": a manifest does not expand '$'");
      } else {
        declared_.env[variable.key()] = variable.text();
      }
    }
    if (table["activation"]["scripts"].present()) {
      declared_.dropped.emplace_back("activation.scripts: a manifest has no such key");
    }
    for (const char* key : {"tasks", "system-requirements", "host-dependencies", "build-dependencies", "constraints"}) {
      if (table[key].present()) declared_.dropped.push_back(fmt::format("{}: this table is not read", key));
    }
  }

  void read_channels(const Value& table) {
    for (const Value& channel : table["channels"].items()) {
      const std::string& name = channel.is_map() ? channel.required("channel").text() : channel.text();
      if (!contains(declared_.channels, name)) declared_.channels.push_back(name);
    }
  }

  void read_indexes(const Value& options) {
    const fs::path file = document_.origin->file;
    for (const Value& option : options.members()) {
      if (option.key() == "index-url") {
        declared_.indexes.push_back({Role::last, option.text(), file});
      } else if (option.key() == "extra-index-urls") {
        for (const std::string& url : option.texts()) declared_.indexes.push_back({Role::first, url, file});
      } else if (option.key() == "find-links") {
        for (const Value& links : option.items()) {
          declared_.indexes.push_back({Role::first, links["url"].text_or(links["path"].text_or("")), file, "", true});
        }
      } else {
        declared_.dropped.push_back("pypi-options." + option.key() + ": a manifest has no such option");
      }
    }
  }

  void take_conda(const Value& entry) {
    if (!DirectLocation::read(entry).empty()) {
      declared_.dropped.push_back(entry.key() + ": gpuenv takes conda packages only from channels");
      return;
    }
    const std::string channel = entry.is_map() ? entry["channel"].text_or("") : "";
    const std::string build = entry.is_map() ? entry["build"].text_or("") : "";
    const std::string version = version_in(entry);
    declared_.conda.push_back(document_.at(entry, fmt::format("{}{}{} {} {}", channel, channel.empty() ? "" : "::",
                                                              entry.key(), version.empty() ? "*" : version, build)));
  }

  void take_pypi(const Value& entry) {
    const bool has_marker = entry.is_map() && entry["env-markers"].present();
    const python::Requirement requirement =
        requirement_of(entry, version_in(entry), has_marker ? entry["env-markers"].texts() : Strings());
    const DirectLocation location = DirectLocation::read(entry);
    if (!location.empty()) declared_.direct_projects.push_back(requirement.project());
    declared_.pip.push_back(document_.at(entry, requirement_line(requirement, location)));
    if (!entry.is_map() || !entry["index"].present()) return;
    tie_to_index(requirement.project(), entry["index"].text(), document_.origin->file, declared_);
  }

  const Document& document_;
  DependencyFile& declared_;
};

}  // namespace

void read_pixi_toml(const fs::path& file, DependencyFile& declared) {
  const Document document = Document::read_toml(file);
  read_pixi_table(document, document.root, declared);
}

void read_pixi_table(const Document& document, const Value& table, DependencyFile& declared) {
  PixiReader(document, declared).read(table);
}

}  // namespace gpuenv::interop
