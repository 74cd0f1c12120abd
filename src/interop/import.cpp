#include "gpuenv/interop/import.hpp"

#include "gpuenv/lock/lockfile.hpp"
#include "gpuenv/manifest/document.hpp"
#include "import/formats.hpp"
#include "import/importer.hpp"
#include "import/pyproject.hpp"
#include "import/source_importer.hpp"

namespace gpuenv::interop {
namespace {

/// Appending a name and taking it off again gives a normal path without a final slash.
fs::path absolute_directory(const fs::path& directory) {
  return (fs::absolute(directory.empty() ? "." : directory) / "x").lexically_normal().parent_path();
}

}  // namespace

bool is_importable(const fs::path& file) {
  return file.stem() != "gpuenv" && !lock::is_lockfile(file) && !manifest::is_pyproject_manifest(file) &&
         has_known_format(file);
}

ImportResult import_file(const fs::path& file, const fs::path& directory, Secrets secrets,
                         const std::optional<Inference>& inference) {
  return to_manifest(read_dependency_file(file, Edition::current), absolute_directory(directory), secrets, inference);
}

ImportResult import_with_groups(const fs::path& file, const fs::path& directory, const Inference& inference) {
  return to_manifest(read_dependency_file(file, Edition::current, Scope::project), absolute_directory(directory),
                     Secrets::drop, inference);
}

ImportResult import_as_formerly(const fs::path& file) {
  return to_manifest(read_dependency_file(file, Edition::former), absolute_directory(file.parent_path()), Secrets::keep,
                     std::nullopt);
}

CustomSources custom_sources(const fs::path& pyproject) {
  DependencyFile declared;
  read_static_pyproject(pyproject, declared);
  ManifestDraft draft;
  ImportResult unused;
  SourceImporter sources(declared, pyproject.parent_path(), Secrets::drop, draft, unused);
  CustomSources origins{declared.direct_projects, !draft.indexes.empty()};
  for (const auto& [project, index] : declared.index_names) {
    if (!contains(Strings{"", "pypi"}, sources.source_of(project, declared))) origins.projects.push_back(project);
  }
  return origins;
}

}  // namespace gpuenv::interop
