#include "owning_manifest.hpp"

#include "gpuenv/os/files.hpp"
#include "gpuenv/workflow/project.hpp"

namespace gpuenv::workflow {
namespace {

std::optional<manifest::Manifest> read_what_reads(const fs::path& file) {
  try {
    return interop::is_importable(file)
               ? imported_manifest(interop::import_file(file, file.parent_path(), interop::Secrets::keep), file)
               : manifest::read_manifest(file);
  } catch (const Error&) {
    // Its sources may still be sound.
  }
  try {
    return manifest::read_sources(file);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<manifest::Manifest> owning_manifest(const fs::path& file) {
  if (file.extension() != ".lock") {
    if (auto manifest = read_what_reads(file)) return manifest;
  }
  for (const char* extension : {".yaml", ".yml", ".toml", ".txt"}) {
    const fs::path beside = fs::path(file).replace_extension(extension);
    if (auto manifest = beside != file && os::status_of(beside) ? read_what_reads(beside) : std::nullopt) {
      return manifest;
    }
  }
  return std::nullopt;
}

std::shared_ptr<const recipe::RecipeIndex> recipes_of(const std::optional<manifest::Manifest>& manifest) {
  return manifest ? manifest->recipes : std::make_shared<const recipe::RecipeIndex>(recipe::RecipeIndex::built_in());
}

}  // namespace gpuenv::workflow
