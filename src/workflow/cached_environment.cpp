#include "cached_environment.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "default_target.hpp"
#include "gpuenv/build/definition.hpp"
#include "gpuenv/lock/graph.hpp"
#include "gpuenv/os/file_status.hpp"
#include "gpuenv/prefix/environments.hpp"
#include "gpuenv/workflow/project.hpp"
#include "gpuenv/workflow/targets.hpp"
#include "silent_install.hpp"
#include "solve.hpp"

namespace gpuenv::workflow {
namespace {

constexpr std::size_t digest_length = 12;

/// Reads the packages of --with as a manifest of their own. Their paths start from the working directory.
manifest::Manifest manifest_of(const Strings& with) {
  Value packages = Value::list();
  for (const std::string& text : with) {
    Value item(text);
    item.set_origin(std::make_shared<const Origin>(Origin{"--with"}), 0);
    packages.push(std::move(item));
  }
  return manifest::parse_manifest(Value::map().set("pip", std::move(packages)), "");
}

/// Adds those packages to the manifest's only environment, in place of its own entries for them.
void add_packages(manifest::Manifest& manifest, manifest::Requirements added) {
  for (manifest::DirectRequirement& each : added.direct) {
    using Kind = manifest::DirectRequirement::Kind;
    if (each.kind == Kind::directory || each.kind == Kind::file) {
      each.location = lock::local_location(each.location, "x").string();
    }
  }
  const auto add_to = [&](manifest::Requirements& requirements) {
    for (const manifest::PypiRequirement& package : added.pip) {
      if (package.requirement.specifiers.clauses.empty()) continue;
      // The entry stays for its extras and its source, and gives up only its versions.
      for (manifest::PypiRequirement& own : requirements.pip) {
        if (own.requirement.project() == package.requirement.project()) own.requirement.specifiers = {};
      }
    }
    std::ranges::copy(added.pip, std::back_inserter(requirements.pip));
    std::ranges::copy(added.direct, std::back_inserter(requirements.direct));
  };
  manifest::Environment& environment = manifest.environments.front();
  environment.name = manifest::default_environment;
  add_to(environment.requirements);
  for (manifest::Target& target : environment.targets) {
    target.environment = environment.name;
    add_to(target.requirements);
  }
  manifest.requirements = environment.requirements;
  manifest.targets = environment.targets;
}

/// Describes the local packages that are asked for, which may change under the same path.
std::string local_state(const manifest::Requirements& requirements, const fs::path& beside) {
  std::string text;
  for (const manifest::DirectRequirement& each : requirements.direct) {
    using Kind = manifest::DirectRequirement::Kind;
    if (each.kind != Kind::directory && each.kind != Kind::file) continue;
    const fs::path path = lock::local_location(each.location, beside);
    const auto changed = os::status_of(path).value_or(os::FileStatus{}).modified.count();
    text += path.string() + (each.kind == Kind::file ? std::to_string(changed)
                                                     : build::digest_of_definition(path).value_or(Sha256()).hex());
  }
  return text;
}

std::string name_for(const char* kind, const std::string& content) {
  return fmt::format("{}-{}", kind, Sha256::of(content).hex().substr(0, digest_length));
}

std::optional<prefix::Generation> find_and_hold(const std::string& name, const Settings& settings) {
  std::optional<prefix::Generation> generation = prefix::Environments(settings.home).find(name);
  return generation && prefix::hold(*generation, os::ProcessId::self()) ? generation : std::nullopt;
}

prefix::Generation install(const std::string& name, const manifest::Manifest& manifest, lock::Lockfile lockfile,
                           const Settings& settings, Reporter& reporter) {
  lockfile.name.clear();
  const CreateOptions options{.file = manifest.file,
                              .name = name,
                              .frozen = true,
                              .lockfile = std::move(lockfile),
                              .manifest = manifest,
                              .is_cached = true};
  while (true) {
    install_silently(options, settings, reporter);
    if (auto generation = find_and_hold(name, settings)) return std::move(*generation);
  }
}

}  // namespace

prefix::Generation environment_of_script(const Value& document, const fs::path& file, const Strings& with,
                                         const Settings& settings, Reporter& reporter) {
  manifest::Manifest manifest =
      manifest::in_environment(manifest::parse_manifest(document, file), manifest::default_environment);
  const manifest::Manifest added = manifest_of(with);
  add_packages(manifest, added.requirements);
  const nvidia::TargetHost host = default_target(manifest, {}, settings, reporter).host;
  const std::string name =
      name_for("script", manifest.fingerprint.hex() + added.fingerprint.hex() + to_json(manifest.sources) +
                             local_state(manifest.requirements, file) + describe_host(host, *manifest.recipes));
  if (auto generation = find_and_hold(name, settings)) return std::move(*generation);

  reporter.note("Making an environment for " + (fs::exists(file) ? file.string() : listed(with)));
  for (const std::string& warning : manifest.warnings) reporter.warn(warning);
  os::catch_interrupts();
  return install(name, manifest, solve_manifest(manifest, host, {}, settings, reporter), settings, reporter);
}

prefix::Generation environment_with(const FoundEnvironment& base, const Strings& with, const Settings& settings,
                                    Reporter& reporter) {
  const prefix::Generation& generation = base.generation.value();
  const manifest::Manifest added = manifest_of(with);
  const std::string name =
      name_for("with", generation.prefix.string() + added.fingerprint.hex() + local_state(added.requirements, "x"));
  if (auto cached = find_and_hold(name, settings)) return std::move(*cached);

  const lock::Target installed = generation.read_target();
  std::optional<manifest::Manifest> found = owning_manifest(base.owner());
  if (!found) throw Error(Failure::input, "--with needs the manifest that " + generation.name + " was made from");
  manifest::Manifest manifest = manifest::in_environment(std::move(*found), base.environment);
  std::erase_if(manifest.environments.front().targets,
                [&](const auto& each) { return each.name != generation.target; });
  add_packages(manifest, added.requirements);

  reporter.note(fmt::format("Making an environment of {} with {}", generation.name, listed(with)));
  for (const std::string& warning : added.warnings) reporter.warn(warning);
  os::catch_interrupts();
  lock::Lockfile lockfile = solve_manifest(manifest, installed.host, {.targets = {installed}}, settings, reporter);
  Strings gained;
  for (const auto& [before, after] : lock::changes_between(installed.packages, lockfile.targets.front().packages)) {
    if (before == nullptr) {
      gained.push_back(after->name);
    } else if (after == nullptr) {
      reporter.note("  It lacks " + before->name);
    } else if (after->version != before->version) {
      reporter.note(fmt::format("  It has {} {} in place of {}", after->name, after->version, before->version));
    }
  }
  if (!gained.empty()) reporter.note("  It adds " + some_of(gained));
  return install(name, manifest, std::move(lockfile), settings, reporter);
}

}  // namespace gpuenv::workflow
