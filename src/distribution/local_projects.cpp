#include "gpuenv/distribution/local_projects.hpp"

#include "gpuenv/build/definition.hpp"
#include "gpuenv/build/trees.hpp"
#include "gpuenv/store/store.hpp"

namespace gpuenv::distribution {
namespace {

bool has_changed(const lock::Package& package, const fs::path& beside) {
  if (package.from<lock::FileOrigin>() == nullptr && package.from<lock::DirectoryOrigin>() == nullptr) return false;
  const fs::path path = lock::local_location(package.location(), beside);
  if (fs::is_regular_file(path)) return os::hash_file(path) != package.sha256;
  if (package.from<lock::DirectoryOrigin>() == nullptr) return false;
  // A project that is missing here may belong to another target, so it does not count as changed.
  const auto now = build::digest_of_definition(path / package.build.subdirectory);
  return now && *now != package.sha256 &&
         build::former_digest_of_definition(path / package.build.subdirectory) != package.sha256;
}

}  // namespace

Sha256 definition_of(const fs::path& directory) {
  if (!fs::is_directory(directory)) {
    throw Error(Failure::input, "the directory " + directory.string() + " does not exist");
  }
  const auto digest = build::digest_of_definition(directory);
  if (!digest) throw Error(Failure::input, directory.string() + " has neither a pyproject.toml nor a setup.py");
  return *digest;
}

Sha256 content_of(const lock::DirectoryOrigin& project, const Strings& files) {
  if (!project.editable) return store::digest_of_tree(project.absolute, files);
  // An editable installation reads Python files where they lie, so only its path and its compiled files count.
  return Sha256::of(project.absolute.string() +
                    store::digest_of_tree(project.absolute, build::compiled_files(files)).hex());
}

void locate_projects(lock::Target& target, const fs::path& beside, const os::Environment& environment) {
  for (lock::Package& package : target.packages) {
    auto* project = package.from<lock::DirectoryOrigin>();
    if (project == nullptr) continue;
    project->absolute = lock::local_location(project->path, beside);
    definition_of(project->absolute / package.build.subdirectory);
    project->content = content_of(*project, build::source_files(project->absolute, environment).files);
  }
}

std::string changed_project(const lock::Lockfile& lockfile, const fs::path& beside) {
  for (const lock::Target& target : lockfile.targets) {
    for (const lock::Package& package : target.packages) {
      if (has_changed(package, beside)) return package.location();
    }
  }
  return "";
}

}  // namespace gpuenv::distribution
