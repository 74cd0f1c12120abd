#include "gpuenv/workflow/project.hpp"

#include "gpuenv/interop/import.hpp"
#include "gpuenv/os/files.hpp"

namespace gpuenv::workflow {
namespace {

manifest::Manifest imported_manifest(const interop::ImportResult& imported, const fs::path& file) {
  const Value document = parse_yaml(imported.manifest, file.string() + ", as imported");
  manifest::Manifest manifest = manifest::parse_manifest(document, file);
  if (!document["indexes"].present()) return manifest;
  // Earlier releases imported no `indexes`, and their lockfiles stay fresh.
  Value former = Value::map();
  for (const Value& member : document.members()) {
    if (member.key() != "indexes") former.set(member.key(), member);
  }
  manifest.former_fingerprints = {manifest::parse_manifest(former, file).fingerprint};
  return manifest;
}

/// Reads a manifest, or only its sources if the rest is invalid. Returns nothing if even those cannot be read.
std::optional<manifest::Manifest> read_leniently(const fs::path& file) {
  try {
    return interop::is_importable(file)
               ? imported_manifest(interop::import_file(file, file.parent_path(), interop::Secrets::keep), file)
               : manifest::read_manifest(file);
  } catch (const Error&) {
    // The manifest is invalid, but its sources may still be readable.
  }
  try {
    return manifest::read_sources(file);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<fs::path> local_manifest() {
  for (const char* name : {"gpuenv.yaml", "gpuenv.yml"}) {
    std::error_code ignored;
    if (fs::exists(name, ignored)) return name;
  }
  return std::nullopt;
}

manifest::Manifest read_project(const fs::path& file, Reporter& reporter) {
  if (!interop::is_importable(file)) return manifest::read_manifest(file);
  const interop::ImportResult imported = interop::import_file(file, file.parent_path(), interop::Secrets::keep);
  for (const std::string& guess : imported.guessed) reporter.note("Assuming " + guess);
  if (!imported.dropped.empty()) {
    reporter.note("Leaving out " + counted(imported.dropped.size(), "item") + ", which 'gpuenv import --dry-run " +
                  shell_quote(file.string()) + "' lists");
  }
  for (const std::string& warning : imported.warnings) reporter.warn(warning);
  return imported_manifest(imported, file);
}

std::optional<manifest::Manifest> owning_manifest(const fs::path& file) {
  if (file.extension() != ".lock") {
    if (auto manifest = read_leniently(file)) return manifest;
  }
  for (const char* extension : {".yaml", ".yml", ".toml", ".txt"}) {
    const fs::path beside = fs::path(file).replace_extension(extension);
    if (auto manifest = beside != file && os::status_of(beside) ? read_leniently(beside) : std::nullopt) {
      return manifest;
    }
  }
  return std::nullopt;
}

std::shared_ptr<const recipe::RecipeIndex> recipes_of(const std::optional<manifest::Manifest>& manifest) {
  return manifest ? manifest->recipes : std::make_shared<const recipe::RecipeIndex>(recipe::RecipeIndex::built_in());
}

}  // namespace gpuenv::workflow
