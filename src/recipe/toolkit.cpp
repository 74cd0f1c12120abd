#include "gpuenv/recipe/toolkit.hpp"

#include <fmt/core.h>

#include "gpuenv/os/files.hpp"
#include "gpuenv/recipe/fields.hpp"

namespace gpuenv::recipe {
namespace {

/// Returns the version after the first `mark` that is followed by one.
std::optional<NumericVersion> numbers_after(std::string_view text, std::string_view mark) {
  while (contains(text, mark)) {
    text = cut(text, mark).second;
    std::string_view numbers = text.substr(0, text.find_first_not_of("0123456789."));
    while (numbers.ends_with('.')) numbers.remove_suffix(1);
    if (auto found = NumericVersion::parse(numbers)) return found;
  }
  return std::nullopt;
}

/// Fills the archive's versions into a path pattern.
std::string read_path(const Value& pattern, const Archive& archive) {
  const NumericVersion& version = archive.version;
  std::string path = pattern.text_or("");
  for (const auto& [name, text] :
       TextMap{{"{version}", version.str()},
               {"{x.y}", NumericVersion::of(version.part(0), version.part(1)).str()},
               {"{x.y.z}", fmt::format("{}.{}.{}", version.part(0), version.part(1), version.part(2))},
               {"{cuda}", archive.built_for.value_or(NumericVersion()).str()}}) {
    path = replace_all(path, name, text);
  }
  if (!path.empty() && (!is_word(path, "._-+/") || !os::is_contained_path(path))) {
    throw pattern.is_not("a path under the source");
  }
  return path;
}

std::vector<NumericVersion> read_versions(const Value& list) {
  std::vector<NumericVersion> versions;
  for (const std::string& word : read_words(list)) {
    const auto version = NumericVersion::parse(word);
    if (!version) throw list.error("'" + word + "' is not a version made of numbers");
    versions.push_back(*version);
  }
  return versions;
}

void add_archives(const std::string& component, const Value& row, std::vector<Archive>& archives) {
  row.allow_keys({"version", "cuda", "file", "manifest", "runtime", "compiler"});
  if (row["file"].present() == row["manifest"].present()) throw row.error("an archive has 'file' or 'manifest'");
  std::vector<std::optional<NumericVersion>> builds;
  for (const NumericVersion& cuda : read_versions(row["cuda"])) builds.emplace_back(cuda);
  if (builds.empty()) builds.emplace_back();
  for (const NumericVersion& version : read_versions(row.required("version"))) {
    for (const auto& built_for : builds) {
      Archive archive{.component = component,
                      .version = version,
                      .built_for = built_for,
                      .runtime = row["runtime"].present() ? read_words(row["runtime"]) : Strings{component},
                      .compiler = read_words(row["compiler"])};
      archive.file = read_path(row["file"], archive);
      archive.manifest = read_path(row["manifest"], archive);
      archives.push_back(std::move(archive));
    }
  }
}

}  // namespace

bool goes_with(const NumericVersion& built_for, const NumericVersion& cuda) {
  const bool any_minor = built_for.size() == 1 || built_for >= NumericVersion::of(11, 2);
  return built_for.part(0) == cuda.part(0) && (any_minor || built_for.part(1) == cuda.part(1));
}

ArchiveName ArchiveName::parse(std::string_view file) {
  // Older names look like cudnn-11.2-linux-x64-v8.1.0.77.tgz.
  if (const auto version = numbers_after(file, "-v")) return {version, numbers_after(cut(file, "-v").first, "cudnn-")};
  // The others look like cudnn-linux-x86_64-8.4.1.50_cuda11.6-archive.tar.xz or nccl_2.15.5-1+cuda11.8_x86_64.txz.
  const auto version =
      file.starts_with("nccl_") ? numbers_after(file, "_") : numbers_after(cut(file, "_cuda").first, "-");
  if (!version || version->size() < 3) return {std::nullopt, numbers_after(file, "cuda")};
  return {version, numbers_after(file, "cuda")};
}

std::vector<Compiler> read_compilers(const Value& rows) {
  std::vector<Compiler> compilers;
  for (const Value& row : rows.items()) {
    row.allow_keys({"cuda", "gcc", "targets", "host", "conda", "development", "wheels"});
    compilers.push_back({read_range(row.required("cuda")), row.required("gcc").number(),
                         read_capabilities(row.required("targets")), read_words(row["host"]), read_words(row["conda"]),
                         read_words(row["development"]), read_words(row["wheels"])});
  }
  return compilers;
}

std::vector<Archive> read_archives(const Value& by_component, const Strings& components) {
  by_component.allow_keys(components);
  std::vector<Archive> archives;
  for (const Value& rows : by_component.members()) {
    for (const Value& row : rows.items()) add_archives(rows.key(), row, archives);
  }
  return archives;
}

}  // namespace gpuenv::recipe
