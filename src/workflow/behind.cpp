#include "gpuenv/workflow/behind.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/build/definition.hpp"
#include "gpuenv/interop/import.hpp"
#include "gpuenv/interop/pack.hpp"
#include "gpuenv/lock/lockfile_text.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/os/path_text.hpp"
#include "gpuenv/prefix/layout.hpp"
#include "gpuenv/workflow/discovery.hpp"
#include "gpuenv/workflow/project.hpp"
#include "merge_conflicts.hpp"
#include "ownership.hpp"
#include "staleness.hpp"

namespace gpuenv::workflow {
namespace {

/// The first line of this file is the digest, and the others are the files of local packages that it covers.
fs::path agreement_file(const prefix::Generation& generation) {
  return prefix::records_directory(generation.prefix) / "agreement";
}

/// Lists the files of local packages whose change makes the lockfile stale.
Strings local_files(const lock::Lockfile& lockfile, const fs::path& owner) {
  Strings files;
  for (const lock::Target& target : lockfile.targets) {
    for (const lock::Package& package : target.packages) {
      if (package.from<lock::FileOrigin>() == nullptr && package.from<lock::DirectoryOrigin>() == nullptr) continue;
      const fs::path path = lock::local_location(package.location(), owner);
      for (const fs::path& file : package.kind() == lock::Kind::path
                                      ? build::files_of_definition(path / package.build.subdirectory)
                                      : std::vector{path}) {
        if (!contains(files, file.string())) files.push_back(file.string());
      }
    }
  }
  return files;
}

/// A local project's content is looked at only by `create`, as the lockfile does not record it.
bool holds(const prefix::Generation& generation, lock::Target target) {
  const lock::Target installed = generation.read_target();
  for (lock::Package& package : target.packages) {
    const lock::Package* old = lock::find_package(installed.packages, package.ecosystem(), package.name);
    const auto* was = old != nullptr ? old->from<lock::DirectoryOrigin>() : nullptr;
    if (auto* project = package.from<lock::DirectoryOrigin>(); project != nullptr && was != nullptr) {
      project->content = was->content;
    }
  }
  return generation.holds(target);
}

class Comparison {
 public:
  Comparison(const prefix::Generation& generation, const fs::path& owner)
      : generation_(generation),
        owner_(fs::weakly_canonical(fs::absolute(owner))),
        lockfile_(lock::path_beside(owner_)),
        locked_(os::read_if_present(lockfile_)),
        asked_(owner_ == lockfile_ ? std::nullopt : os::try_read_file(owner_)) {}

  std::optional<Lag> run() {
    if (!locked_ && !asked_) return std::nullopt;
    if (!generation_.is_owned_by(owner_)) return lag("its project, which has moved away from its editable packages");
    const std::string recorded = os::try_read_file(agreement_file(generation_)).value_or("");
    const auto [digest, files] = cut(trim(recorded), "\n");
    if (digest == digest_with(files.empty() ? Strings() : split(files, '\n'))) return std::nullopt;
    try {
      return compare();
    } catch (const Error& error) {
      if (error.failure() == Failure::interrupted) throw;
      Lag unknown = lag("");
      unknown.problem = fmt::format(
          "{} may be behind, but {} cannot be read", generation_.name,
          shown(error.location().file.empty() ? owner_ : fs::absolute(error.location().file).lexically_normal()));
      return unknown;
    }
  }

 private:
  [[nodiscard]] std::string digest_with(const Strings& files) const {
    Hasher hasher;
    hasher.update(fmt::format("{} {} {} {}\n", owner_.string(), generation_.membership.environment, generation_.target,
                              asked_ ? asked_->size() : 0));
    for (const auto* text : {&asked_, &locked_}) hasher.update(*text ? std::string_view(**text) : "");
    for (const std::string& file : files) {
      const auto status = os::status_of(file);
      hasher.update(status ? fmt::format("{} {}\n", status->size, status->changed.count()) : "\n");
    }
    return hasher.finish().hex();
  }

  std::optional<Lag> compare() {
    std::optional<manifest::Manifest> manifest;
    if (asked_) manifest = interop::is_importable(owner_) ? owning_manifest(owner_) : manifest::read_manifest(owner_);
    if (manifest) {
      name_ = manifest->name;
      if (std::ranges::count(manifest->environments, generation_.membership.environment,
                             &manifest::Environment::name) == 0) {
        return Lag{generation_.name + " is no longer one of the environments of " + shown(owner_),
                   "gpuenv delete " + generation_.name, "removes"};
      }
    }
    if (!locked_) return lag(shown(owner_) + ", which has no lockfile");
    if (has_conflict_markers(*locked_)) return lag(shown(lockfile_) + ", which has merge conflicts");
    const lock::Lockfile lockfile = lock::parse_lockfile_text(*locked_, shown(lockfile_));
    // The digest is taken first, so that a file that changes during the comparison does not count as compared.
    const Strings files = local_files(lockfile, owner_);
    const std::string digest = digest_with(files);

    const auto target = std::ranges::find_if(lockfile.targets, [&](const lock::Target& each) {
      return each.name == generation_.target && each.environment == generation_.membership.environment;
    });
    if (!manifest) name_ = lockfile.name;
    if (target == lockfile.targets.end() || !holds(generation_, *target)) return lag(shown(lockfile_));
    if (manifest && !reason_for_staleness(lockfile, lockfile_, *manifest).empty()) {
      return lag(is_lock_of(lockfile, *manifest) ? "a local package, which has changed since it was locked"
                                                 : shown(owner_) + ", which has changed since it was locked");
    }
    try {
      os::replace_file(agreement_file(generation_), digest + "\n" + join(files, "\n"), os::Durability::cache);
    } catch (const std::exception&) {
      os::check_interrupt();  // Otherwise the home is read-only, and the next command compares again.
    }
    return std::nullopt;
  }

  [[nodiscard]] std::string shown(const fs::path& file) const {
    return (is_inside_project(owner_) ? file.lexically_relative(fs::current_path()) : file).string();
  }

  [[nodiscard]] Lag lag(const std::string& what) const {
    const prefix::Membership& membership = generation_.membership;
    const std::optional<fs::path> local = local_project();
    std::string command = "gpuenv create";
    if (!local || lock::path_beside(fs::weakly_canonical(fs::absolute(*local))) != lockfile_) {
      command += " -f " + shell_quote(os::portable_text(shown(owner_)));
    }
    if (membership.environment != manifest::default_environment) command += " --env " + membership.environment;
    const bool has_other_name = membership.project.empty() ? generation_.name != project_name(name_, owner_)
                                                           : !name_.empty() && name_ != membership.project;
    if (has_other_name) command += " -n " + generation_.name;
    return {fmt::format("{} {}is behind {}", generation_.name, membership.is_rolled_back ? "was rolled back, and " : "",
                        what),
            command};
  }

  const prefix::Generation& generation_;
  fs::path owner_;
  fs::path lockfile_;
  std::optional<std::string> locked_;
  std::optional<std::string> asked_;
  std::string name_;  // This is the name that the project states, once that has been read.
};

}  // namespace

std::optional<Lag> lag_of(const prefix::Generation& generation, const fs::path& owner) {
  try {
    if (generation.membership.is_cached || interop::Pack::is_one(owner)) return std::nullopt;
    return Comparison(generation, owner).run();
  } catch (const std::exception&) {
    os::check_interrupt();
    return std::nullopt;  // The project is another user's, and closed to this one.
  }
}

bool warn_if_behind(const prefix::Generation& generation, const fs::path& owner, Reporter& reporter) {
  const std::optional<Lag> lag = lag_of(generation, owner);
  if (lag) reporter.warn(lag->str());
  return lag.has_value();
}

}  // namespace gpuenv::workflow
