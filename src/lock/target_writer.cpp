#include "target_writer.hpp"

#include <algorithm>

namespace gpuenv::lock {
namespace {

Value version_value(const std::optional<NumericVersion>& version) {
  return version ? Value(version->str()) : Value();
}

Value capabilities_value(const std::vector<nvidia::Capability>& capabilities) {
  Strings texts;
  for (const nvidia::Capability& capability : capabilities) texts.push_back(capability.str());
  return join(texts, " ");
}

template <class Item>
Value list_of(const std::vector<Item>& items, Value (*convert)(const Item&)) {
  Value list = Value::list();
  for (const Item& item : items) list.push(convert(item));
  return list;
}

Value gpu_value(const nvidia::Gpu& gpu) {
  return Value::map()
      .set_if_any("name", gpu.name)
      .set_if_any("capability", gpu.capability ? gpu.capability->str() : "");
}

Value host_value(const nvidia::TargetHost& host) {
  return Value::map()
      .set("platform", to_string(host.platform))
      .set_if_any("glibc", version_value(host.glibc))
      .set_if_any("driver", version_value(host.driver))
      .set_if_any("wsl", host.wsl ? Value(true) : Value())
      .set_if_any("gpus", host.cpu_only ? Value("none") : list_of(host.gpus, gpu_value));
}

Value code_value(const nvidia::Code& code) {
  return Value::map()
      .set("library", code.library)
      .set_if_any("sass", capabilities_value(code.sass))
      .set_if_any("ptx", capabilities_value(code.ptx))
      .set_if_any("ptx-driver", version_value(code.ptx_driver));
}

Value needs_value(const nvidia::Needs& needs) {
  return Value::map()
      .set_if_any("glibc", version_value(needs.glibc))
      .set_if_any("driver", version_value(needs.driver))
      .set_if_any("code", list_of(needs.code, code_value));
}

Value part_value(const Part& part) {
  return Value::map()
      .set("name", part.name)
      .set("version", part.version)
      .set_if_any("from", part.from == recipe::ComponentSource::conda ? "" : to_string(part.from))
      .set_if_any("conda-build", part.is_conda_build ? Value(true) : Value())
      .set("packages", part.packages)
      .set_if_any("libraries", part.libraries)
      .set_if_any("module", part.module)
      .set_if_any("constraints", part.constraints)
      .set_if_any("env", part.env)
      .set_if_any("verify", part.verify);
}

/// Returns what the file format calls `place`: the index or directory under the package's source.
std::string subindex_of(const Package& package) {
  return IndexOrigin::of(package.source_path()).subindex;
}

/// Returns the package's origin if it has this type, and otherwise one whose fields are all empty.
template <class Type>
const Type& origin_or_empty(const Package& package) {
  static const Type empty;
  return package.from<Type>() != nullptr ? *package.from<Type>() : empty;
}

Value package_value(const Package& package) {
  const auto& conda = origin_or_empty<CondaOrigin>(package);
  const auto& git = origin_or_empty<GitOrigin>(package);
  const auto& directory = origin_or_empty<DirectoryOrigin>(package);
  return Value::map()
      .set("name", package.name)
      .set("version", package.version)
      .set_if_any("build", conda.build)
      .set("kind", to_string(package.kind()))
      .set("source", package.source())
      .set_if_any("place", subindex_of(package))
      .set_if_any("subdir", conda.subdir)
      .set_if_any("location", package.location())
      .set_if_any("ref", git.ref)
      .set_if_any("commit", git.commit)
      .set_if_any("subdirectory", package.build.subdirectory)
      .set_if_any("editable", directory.editable ? Value(true) : Value())
      .set("file", package.file)
      .set("sha256", package.sha256.hex())
      .set("size", package.size)
      .set_if_any("content", directory.content ? directory.content->hex() : "")
      .set_if_any("toolkit", package.toolkit ? Value(true) : Value())
      .set_if_any("depends", package.depends)
      .set_if_any("constrains", conda.constrains)
      .set_if_any("site-packages", conda.site_packages)
      .set_if_any("build-env", package.build.env)
      .set_if_any("build-in", package.build.inside)
      .set_if_any("job-memory", package.build.job_memory > 0 ? Value(package.build.job_memory) : Value())
      .set_if_any("build-with", list_of(package.build.with, package_value));
}

bool needs_format_2(const Target& target) {
  return target.host.wsl ||
         std::any_of(target.stack.begin(), target.stack.end(),
                     [](const Part& part) { return part.from != recipe::ComponentSource::conda; }) ||
         std::any_of(target.packages.begin(), target.packages.end(),
                     [](const Package& package) { return !subindex_of(package).empty(); });
}

bool needs_format_3(const Target& target) {
  return target.full_toolkit || std::any_of(target.packages.begin(), target.packages.end(), [](const Package& each) {
           return each.kind() == Kind::archive || each.toolkit || each.is_direct() || !each.build.is_isolated();
         });
}

}  // namespace

Value target_value(const Target& target) {
  return Value::map()
      .set("name", target.name)
      .set_if_any("environment", target.environment == manifest::default_environment ? "" : target.environment)
      .set("host", host_value(target.host))
      .set_if_any("needs", needs_value(target.needs))
      .set_if_any("stack", list_of(target.stack, part_value))
      .set_if_any("toolkit", target.full_toolkit ? "full" : "")
      .set_if_any("env", target.env)
      .set("packages", list_of(target.packages, package_value));
}

std::uint64_t oldest_format(const Target& target) {
  if (target.environment != manifest::default_environment) return 5;
  const auto has_plus = [](const Package& package) { return contains(package.source_path(), "+"); };
  if (std::ranges::any_of(target.stack, &Part::is_conda_build) || std::ranges::any_of(target.packages, has_plus)) {
    return 4;
  }
  if (needs_format_3(target)) return 3;
  return needs_format_2(target) ? 2 : 1;
}

}  // namespace gpuenv::lock
