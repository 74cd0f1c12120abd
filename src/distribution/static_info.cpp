#include "static_info.hpp"

#include <algorithm>

#include "gpuenv/build/builder.hpp"
#include "gpuenv/build/inputs.hpp"

namespace gpuenv::distribution {
namespace {

StaticInfo info_of(build::Source source, const Strings& paths) {
  return {.metadata = std::move(source.metadata),
          .listed_metadata = std::move(source.listed_metadata),
          .build_requirements = std::move(source.requirements),
          .implied_requirements = std::move(source.implied_requirements),
          .imports_framework = source.imports_framework,
          .has_cuda = std::ranges::any_of(paths, [](const std::string& path) { return path.ends_with(".cu"); }),
          .has_compiled_code = build::has_compiled_code(paths)};
}

}  // namespace

StaticInfo read_static_info(const store::Entry& entry, const std::string& file) {
  try {
    const auto wheel = python::FileName::parse_wheel(file);
    if (!wheel) return info_of(build::read_source(entry), entry.paths());
    return {os::read_file(entry.root / python::find_dist_info(entry.paths(), wheel->project) / "METADATA")};
  } catch (const Error& error) {
    throw error.within(file);
  }
}

StaticInfo read_project_info(const fs::path& root, const Strings& paths) {
  return info_of(build::read_source(root), paths);
}

}  // namespace gpuenv::distribution
