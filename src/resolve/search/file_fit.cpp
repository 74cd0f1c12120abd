#include "search/file_fit.hpp"

#include <algorithm>

#include "search/verdicts.hpp"

namespace gpuenv::resolve {
namespace {

python::SpecifierSet python_range(const python::IndexFile& file) {
  return python::SpecifierSet::repair(file.requires_python).value_or(python::SpecifierSet{});
}

}  // namespace

FileFit::FileFit(std::vector<python::Interpreter> interpreters)
    : interpreters_(std::move(interpreters)), tags_(interpreters_.begin(), interpreters_.end()) {}

ReleaseFit FileFit::judge(std::vector<const python::IndexFile*> files) const {
  if (!std::ranges::all_of(files, &python::IndexFile::yanked)) {
    std::erase_if(files, [](const python::IndexFile* file) { return file->yanked; });
  }
  const python::IndexFile* for_platform = nullptr;
  bool has_python = false;
  bool has_source = false;
  for (const python::IndexFile* file : files) {
    if (file->parsed.is_wheel() && !tags_.front().fits_platform(file->parsed.tags)) continue;
    for_platform = file;
    const python::SpecifierSet range = python_range(*file);
    for (std::size_t i = 0; i < interpreters_.size(); ++i) {
      if (!interpreters_[i].satisfies(range)) continue;
      if (tags_[i].rank(file->parsed.tags)) return {};
      has_python = true;
      has_source = has_source || !file->parsed.is_wheel();
    }
  }
  if (has_source) return {nvidia::Verdict::warn, Cause::none, "source only"};
  if (for_platform == nullptr) return without_platform(files);
  return refusal(Cause::python_mismatch, has_python ? "no wheel for " + describe(interpreters_)
                                                    : "needs Python " + python_range(*for_platform).str());
}

/// Names the oldest glibc with which one of the wheels would be for the target's platform, if there is one.
ReleaseFit FileFit::without_platform(const std::vector<const python::IndexFile*>& wheels) const {
  const Platform platform = interpreters_.front().platform;
  std::optional<NumericVersion> oldest;
  for (const python::IndexFile* wheel : wheels) {
    const auto glibc = python::glibc_needed(wheel->parsed.tags);
    if (glibc && (!oldest || *glibc < *oldest) &&
        python::TagOrder({.platform = platform, .glibc = *glibc}).fits_platform(wheel->parsed.tags)) {
      oldest = glibc;
    }
  }
  return refusal(Cause::platform_unsupported,
                 oldest ? "needs glibc " + oldest->str() : "no file for " + to_string(platform));
}

}  // namespace gpuenv::resolve
