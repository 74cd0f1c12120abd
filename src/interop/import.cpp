#include "gpuenv/interop/import.hpp"

#include "gpuenv/os/files.hpp"
#include "import/environment_yml.hpp"
#include "import/importer.hpp"
#include "import/pyproject.hpp"
#include "import/requirements_txt.hpp"
#include "import/source_importer.hpp"

namespace gpuenv::interop {
namespace {

bool is_yaml(const fs::path& file) {
  return contains(Strings{".yml", ".yaml"}, lower(file.extension().native()));
}

DependencyFile read_dependency_file(const fs::path& file) {
  DependencyFile declared;
  if (lower(file.extension().native()) == ".toml") {
    read_pyproject(file, declared);
  } else if (is_yaml(file)) {
    read_environment_yml(file, declared);
  } else {
    RequirementsReader(declared).read_file(file);
  }
  return declared;
}

}  // namespace

bool is_importable(const fs::path& file) {
  if (file.stem() == "gpuenv") return false;
  if (!is_yaml(file)) {
    return file.filename() == "pyproject.toml" || glob_matches("*requirements*.txt", lower(file.filename().native()));
  }
  const std::string text = os::read_input_file(file, max_file_size);
  return contains(decode_text(text), "dependencies") && parse_yaml(text, file.string())["dependencies"].present();
}

ImportResult import_file(const fs::path& file, const fs::path& directory, Secrets secrets) {
  // Appending a name and taking it off again gives a normal path without a final slash.
  const fs::path absolute = (fs::absolute(directory.empty() ? "." : directory) / "x").lexically_normal().parent_path();
  return to_manifest(read_dependency_file(file), file, absolute, secrets);
}

CustomSources custom_sources(const fs::path& pyproject) {
  const DependencyFile declared = read_dependency_file(pyproject);
  ManifestDraft draft;
  ImportResult unused;
  SourceImporter sources(declared, pyproject.parent_path(), Secrets::drop, draft, unused);
  CustomSources origins{declared.direct_projects, !draft.indexes.empty()};
  for (const auto& [project, index] : declared.index_names) {
    if (!contains(Strings{"", "pypi"}, sources.source_of(project))) origins.projects.push_back(project);
  }
  return origins;
}

}  // namespace gpuenv::interop
