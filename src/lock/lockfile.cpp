#include "gpuenv/lock/lockfile.hpp"

#include <algorithm>

#include "gpuenv/fetch/url.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/os/process.hpp"
#include "gpuenv/os/standard_paths.hpp"
#include "target_reader.hpp"
#include "target_writer.hpp"

namespace gpuenv::lock {
namespace {

constexpr std::string_view heading = "# Written by gpuenv lock.";

bool is_yaml(const fs::path& file) {
  return file.extension() == ".yaml" || file.extension() == ".yml";
}

/// A manifest such as uv.yaml has a lockfile with one of these names too, which its first line tells apart.
bool belongs_to_another_tool(const fs::path& file) {
  const Strings names{"uv.lock", "poetry.lock", "pixi.lock", "pdm.lock", "pipfile.lock"};
  return contains(names, lower(file.filename().string())) && !os::try_read_file(file).value_or("").starts_with(heading);
}

}  // namespace

Lockfile in_environment(Lockfile lock, const std::string& name) {
  Strings names;
  for (const Target& target : lock.targets) {
    if (!contains(names, target.environment)) names.push_back(target.environment);
  }
  if (!contains(names, name)) {
    throw Error(Failure::input, "the lockfile has no environment '" + name + "'")
        .with_hint(nearest_or_all(name, names, "environments"));
  }
  std::erase_if(lock.targets, [&](const Target& target) { return target.environment != name; });
  for (Target& target : lock.targets) target.environment = manifest::default_environment;
  return lock;
}

std::string location_of(const manifest::DirectRequirement& requested) {
  return requested.kind == manifest::DirectRequirement::Kind::url ? fetch::masked(requested.location)
                                                                  : requested.location;
}

fs::path local_location(const std::string& location, const fs::path& beside) {
  const fs::path home = os::user_home(os::current_environment());
  return fs::weakly_canonical(location.starts_with("~/") ? home / location.substr(2)
                                                         : fs::absolute(beside).parent_path() / location);
}

bool is_lockfile(const fs::path& file) {
  return file.extension() == ".lock" && !belongs_to_another_tool(file);
}

fs::path path_beside(const fs::path& manifest) {
  const fs::path plain = fs::path(manifest).replace_extension(".lock");
  return belongs_to_another_tool(plain) && !is_yaml(manifest) ? fs::path(manifest).replace_extension(".gpuenv.lock")
                                                              : plain;
}

Lockfile parse_lockfile(const Value& document) {
  document.require_format(format_version);
  document.allow_keys({"format", "name", "manifest", "targets"});
  Lockfile lock{.manifest = document.required("manifest").parsed<Sha256>("a SHA-256 digest")};
  if (document["name"].present()) lock.name = manifest::read_name(document["name"]);
  for (const Value& entry : document.required("targets").items()) lock.targets.push_back(read_target(entry));
  if (lock.targets.empty()) throw document["targets"].error("the lockfile has no targets");
  return lock;
}

std::string format_lockfile(const Lockfile& lock) {
  std::uint64_t format = 1;
  for (const Target& target : lock.targets) format = std::max(format, oldest_format(target));
  const Value head =
      Value::map().set("format", format).set_if_any("name", lock.name).set("manifest", lock.manifest.hex());
  std::string text = std::string(heading) + " Commit this file, and edit the manifest instead.\n" + to_yaml(head);
  text += lock.targets.empty() ? "targets: []\n" : "targets:\n";
  // A target's tree takes many times the memory of its text, so only one exists at a time.
  for (const Target& target : lock.targets) {
    Value list = Value::list();
    list.push(target_value(target));
    text += cut(to_yaml(Value::map().set("targets", std::move(list))), "\n").second;
  }
  return text;
}

}  // namespace gpuenv::lock
