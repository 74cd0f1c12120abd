#include <fmt/core.h>

#include <algorithm>

#include "installers.hpp"

namespace gpuenv::prefix {
namespace {

constexpr std::chrono::minutes time_limit{30};

std::string script_of(const lock::Package& package) {
  return fmt::format("bin/.{}-post-link.sh", package.name);
}

void run_script(const fs::path& prefix, const lock::Package& package, os::Environment environment, Reporter& reporter) {
  const Value record = parse_json(os::read_file(prefix / conda_meta_path(package)), package.file);
  environment["PREFIX"] = environment["CONDA_PREFIX"] = prefix.string();
  environment["PKG_NAME"] = package.name;
  environment["PKG_VERSION"] = package.version;
  environment["PKG_BUILDNUM"] = record["build_number"].text_or("0");
  environment["PATH"] =
      (prefix / "bin").string() + ":" + (environment.contains("PATH") ? environment["PATH"] : "/usr/bin:/bin");
  const os::Outcome outcome =
      os::run({{"bash", (prefix / script_of(package)).string()}, environment, prefix, time_limit, true});

  const fs::path messages = prefix / ".messages.txt";
  if (const auto text = os::try_read_file(messages)) {
    if (!trim(*text).empty()) reporter.note(fmt::format("{}: {}", package.name, trim(*text)));
    fs::remove(messages);
  }
  if (outcome.ok()) return;
  throw Error(Failure::other, fmt::format("the post-link script of {} {}", package.file, outcome.ending()))
      .with_details(last_lines(outcome.output, 15))
      .with_hint(contains(prefix.native(), " ")
                     ? "some scripts fail under a path with spaces; try a GPUENV_HOME without any"
                     : "");
}

}  // namespace

void run_post_link_scripts(Placer& placer, const std::vector<const lock::Package*>& packages,
                           const os::Environment& environment, Reporter& reporter) {
  Inventory& inventory = placer.inventory();
  std::vector<const lock::Package*> scripted;
  std::copy_if(packages.begin(), packages.end(), std::back_inserter(scripted),
               [&](const lock::Package* package) { return inventory.contains(script_of(*package)); });
  if (scripted.empty()) return;

  // What scripts change is part of the installation. What was wrong before them is not.
  Strings sound;
  for (const auto& [path, file] : inventory) {
    if (file.matches(placer.root() / path)) sound.push_back(path);
  }
  for (const lock::Package* package : scripted) run_script(placer.root(), *package, environment, reporter);
  for (const std::string& path : sound) {
    if (!inventory.at(path).matches(placer.root() / path)) inventory.erase(path);
  }
}

}  // namespace gpuenv::prefix
