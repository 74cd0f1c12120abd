#include "places.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/build/trees.hpp"
#include "gpuenv/fetch/url.hpp"
#include "workbench.hpp"

namespace gpuenv::workflow {
namespace {

using Wish = manifest::DirectWish;

/// As a lock's `file` must be.
std::string plain_name(std::string name) {
  for (char& c : name) c = is_word({&c, 1}, "._+!") ? c : '-';
  return os::is_contained_path(name) ? name : "source";
}

Sha256 definition_of(const fs::path& folder) {
  if (!fs::is_directory(folder)) throw Error(Failure::input, "the folder " + folder.string() + " does not exist");
  const auto digest = build::digest_of_definition(folder);
  if (!digest) throw Error(Failure::input, folder.string() + " has neither a pyproject.toml nor a setup.py");
  return *digest;
}

/// An editable installation reads Python files where they lie, so only what is compiled counts, and the place.
Sha256 content_of(const lock::Package& package, const Strings& files) {
  if (!package.editable) return store::digest_of_tree(package.folder, files);
  return Sha256::of(package.folder.string() +
                    store::digest_of_tree(package.folder, build::compiled_files(files)).hex());
}

}  // namespace

void describe_source(build::Source source, const Strings& paths, resolve::Workshop::Inspection& inspection) {
  inspection.metadata = std::move(source.metadata);
  inspection.build_requirements = std::move(source.requirements);
  inspection.listed_metadata = std::move(source.listed_metadata);
  inspection.implied_requirements = std::move(source.implied_requirements);
  inspection.imports_framework = source.imports_framework;
  inspection.has_cuda =
      std::any_of(paths.begin(), paths.end(), [](const std::string& path) { return path.ends_with(".cu"); });
}

void Places::clone(lock::Package& package, const std::string& ref) {
  if (bench_.is_offline() && !fetch::local_path(package.location)) {
    throw Error(Failure::download, "cannot clone " + package.location + " while offline");
  }
  bench_.reporter().note("Cloning " + package.location);
  package.folder = clones_.emplace_back(bench_.store().scratch()).path() / "clone";
  package.commit = build::check_out(package.location, ref, package.folder, environment_);
  package.sha256 = bench_.store().add_tree(package.folder, build::source_files(package.folder, environment_).files);
}

void Places::take_folder(Project& project) const {
  lock::Package& package = project.package;
  package.kind = lock::Kind::path;
  package.source = "path";
  package.folder = path_of(package.location);
  package.file = plain_name(package.folder.filename().string());
  package.sha256 = definition_of(package.folder / package.subdirectory);
  const Strings files = build::source_files(package.folder, environment_).files;
  package.content = content_of(package, files);
  describe_source(build::read_source(package.folder / package.subdirectory), files, project.inspection);
}

void Places::take_commit(lock::Package& package, const lock::Package* pin) {
  package.kind = lock::Kind::git;
  package.source = "git";
  if (pin != nullptr && bench_.store().contains(pin->sha256)) {
    std::tie(package.version, package.commit, package.sha256) = std::tie(pin->version, pin->commit, pin->sha256);
  } else {
    clone(package, pin != nullptr ? pin->commit : package.ref);
  }
}

void Places::take_file(Project& project, const Wish& wish, const lock::Package* pin) const {
  lock::Package& package = project.package;
  package.kind = package.file.ends_with(".whl") ? lock::Kind::wheel : lock::Kind::sdist;
  if (package.kind == lock::Kind::wheel && !python::FileName::parse_wheel(package.file)) {
    throw Error(Failure::input, "'" + package.file + "' is not a wheel's name")
        .with_hint("keep the name that it was published under");
  }
  package.source = "url";
  std::string url = wish.location;
  std::optional<Sha256> expected = pin != nullptr ? std::optional(pin->sha256) : std::nullopt;
  // What the lockfile masks may choose the file, so an equal location does not prove an equal URL.
  if (package.location != wish.location && !bench_.is_offline()) expected.reset();
  if (wish.kind == Wish::Kind::file) {
    const fs::path path = path_of(wish.location);
    if (!fs::is_regular_file(path)) throw Error(Failure::input, path.string() + " does not exist");
    package.source = "file";
    url = fetch::file_url(path);
    expected = os::hash_file(path);
  }
  project.inspection = bench_.inspect(package.source, url, package.file, wish.sha256 ? wish.sha256 : expected);
  package.sha256 = project.inspection.sha256;
  if (pin != nullptr && !expected && pin->sha256 != package.sha256) {
    bench_.reporter().warn(package.location + " gives another file than was locked; the lockfile now has the new one");
  }
}

Places::Project Places::fetch_project(const Wish& wish, const lock::Package* pin) {
  const bool is_url = contains(wish.location, "://");
  const fs::path path = is_url ? fetch::percent_decode(cut(wish.location, "?").first) : wish.location;
  Project project{{.file = plain_name(path.filename().string()),
                   .location = lock::location_of(wish),
                   .ref = wish.ref,
                   .subdirectory = wish.subdirectory,
                   .editable = wish.editable}};
  if (wish.kind == Wish::Kind::folder) {
    take_folder(project);
    return project;
  }
  if (wish.kind == Wish::Kind::git) {
    take_commit(project.package, pin);
  } else {
    take_file(project, wish, pin);
  }
  const store::Entry entry = bench_.store().open(project.package.sha256);
  project.package.size = entry.size;
  if (project.package.kind == lock::Kind::wheel) return project;
  const fs::path root = build::top_folder(entry) / wish.subdirectory;
  if (!build::digest_of_definition(root)) {
    const std::string place = wish.subdirectory.empty() ? "" : " in " + wish.subdirectory;
    throw Error(Failure::input, wish.location + " has neither a pyproject.toml nor a setup.py" + place)
        .with_hint("'#subdirectory=FOLDER' after the address names the project's folder");
  }
  describe_source(build::read_source(root), entry.paths(), project.inspection);
  return project;
}

std::string Places::metadata_inside(const lock::Package& package, const lock::Target& target) {
  return bench_.backend_answer("metadata", package, target, [&] { return bench_.builder().metadata(package, target); });
}

void Places::restore_file(const lock::Package& package) const {
  const fs::path path = path_of(package.location);
  const Strings details{fmt::format("the lock has {} {}: {} bytes, SHA-256 {}", package.name, package.version,
                                    package.size, package.sha256.hex())};
  const std::string where =
      package.kind == lock::Kind::archive ? "from NVIDIA's developer site, or a teammate" : "from a teammate";
  const std::string hint = fmt::format("get {} {}, and put it at {}", path.filename().string(), where, path.string());
  if (!fs::is_regular_file(path)) {
    throw Error(Failure::download, package.location + " is missing").with_details(details).with_hint(hint);
  }
  if (os::hash_file(path) != package.sha256) {
    throw Error(Failure::download, package.location + " is not the file that was locked")
        .with_details(details)
        .with_hint(hint)
        .with_hint("or lock this one, with 'gpuenv lock --refresh'");
  }
  static_cast<void>(bench_.store().add_file(path));
}

void Places::restore(const lock::Package& package) {
  if (package.kind == lock::Kind::git) {
    lock::Package found = package;
    clone(found, package.commit);
    if (found.sha256 == package.sha256) return;
    throw Error(Failure::download,
                fmt::format("commit {} of {} has other files than were locked", package.commit, package.location))
        .with_hint("git's filters, such as LFS, must be the same as where it was locked");
  }
  if (package.kind != lock::Kind::path) {
    restore_file(package);
    return;
  }
  lock::Package found = package;
  found.folder = path_of(package.location);
  static_cast<void>(bench_.builder().snapshot(found));
}

void look_at_folders(lock::Target& target, const fs::path& beside, const os::Environment& environment) {
  for (lock::Package& package : target.packages) {
    if (package.kind != lock::Kind::path) continue;
    package.folder = lock::local_location(package.location, beside);
    definition_of(package.folder / package.subdirectory);
    package.content = content_of(package, build::source_files(package.folder, environment).files);
  }
}

std::string redefined_folder(const lock::Lock& lock, const fs::path& beside) {
  for (const lock::Target& target : lock.targets) {
    for (const lock::Package& package : target.packages) {
      if (!package.is_python() || package.location.empty() || contains(package.location, "://")) continue;
      const fs::path path = lock::local_location(package.location, beside);
      if (fs::is_regular_file(path) && os::hash_file(path) != package.sha256) return package.location;
      if (package.kind != lock::Kind::path) continue;
      // One that is not here may be another target's.
      const auto now = build::digest_of_definition(path / package.subdirectory);
      if (now && *now != package.sha256) return package.location;
    }
  }
  return "";
}

}  // namespace gpuenv::workflow
