#include "gpuenv/binary/loader.hpp"

#include <algorithm>

#include "gpuenv/binary/dll_search.hpp"
#include "gpuenv/binary/pe.hpp"
#include "gpuenv/os/system.hpp"

namespace gpuenv::binary {
namespace {

constexpr Loader glibc_loader{.format = Format::elf,
                              .library_path = {"LD_LIBRARY_PATH", ':'},
                              .preload_variable = "LD_PRELOAD",
                              .trace_variable = "LD_TRACE_LOADED_OBJECTS",
                              .origin = "$ORIGIN",
                              .library_suffix = ".so",
                              .static_library_suffix = ".a",
                              .cxx_runtime = "libstdc++.so.6",
                              .compiler_runtime = "libgcc_s.so.1",
                              .zlib = "libz.so.1"};

constexpr Loader windows_loader{.format = Format::pe,
                                .library_path = {"PATH", ';'},
                                .preload_variable = "",
                                .trace_variable = "",
                                .origin = "",
                                .library_suffix = ".dll",
                                .static_library_suffix = ".lib",
                                .cxx_runtime = "msvcp140.dll",
                                .compiler_runtime = "vcruntime140.dll",
                                .zlib = "zlibwapi.dll"};

/// Splits "cudart64_110.dll" into "cudart" and "110". Both parts are empty for a file that is not a DLL.
std::pair<std::string_view, std::string_view> split_dll_name(std::string_view file_name) {
  constexpr std::string_view suffix = windows_loader.library_suffix;
  constexpr std::string_view word_size = "64_";
  if (!lower(file_name).ends_with(suffix)) return {};
  const std::string_view stem = file_name.substr(0, file_name.size() - suffix.size());
  const std::size_t at = stem.rfind(word_size);
  const std::string_view version = at == std::string_view::npos ? "" : stem.substr(at + word_size.size());
  if (version.empty() || !std::ranges::all_of(version, [](char c) { return is_digit(c) || c == '_'; })) {
    return {stem, ""};
  }
  return {stem.substr(0, at), version};
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

}  // namespace

const Loader& Loader::of(Platform platform) {
  return is_linux(platform) ? glibc_loader : windows_loader;
}

const Loader& Loader::native() {
  return of(os::platform());
}

bool Loader::is_shared_library(std::string_view file_name) const {
  if (format == Format::pe) return lower(file_name).ends_with(library_suffix) || lower(file_name).ends_with(".pyd");
  if (file_name.ends_with(library_suffix)) return true;
  return !file_name.empty() && is_digit(file_name.back()) && !version_in_name(file_name).empty();
}

std::string_view Loader::version_in_name(std::string_view file_name) const {
  if (format == Format::pe) return split_dll_name(file_name).second;
  return cut(file_name, std::string(library_suffix) + ".").second;
}

std::string Loader::unversioned_name(std::string_view file_name) const {
  if (format == Format::pe) {
    const std::string_view stem = split_dll_name(file_name).first;
    return stem.empty() ? "" : std::string(stem) + library_suffix;
  }
  const bool is_library = file_name.ends_with(library_suffix) || !version_in_name(file_name).empty();
  return is_library ? std::string(cut(file_name, library_suffix).first) + library_suffix : "";
}

Strings linked_libraries(const fs::path& binary) {
  Strings names = read_linkage(binary).needed;
  for (DllImport& import : read_dll_imports(os::File::open(binary))) names.push_back(std::move(import.name));
  return names;
}

SearchPath::SearchPath(const Loader& loader, const os::Environment& environment, const fs::path& program,
                       const std::vector<fs::path>& openers) {
  if (loader.format == Format::pe) {
    directories_ = DllSearch::standard(program, environment).directories();
    return;
  }
  std::vector<fs::path> run_path;
  const auto add = [&](const fs::path& binary) {
    if (!is_file(binary)) return;
    const Linkage linkage = read_linkage(binary);
    const std::string directory = fs::canonical(binary).parent_path().string();
    std::vector<fs::path>& list = linkage.run_path.empty() ? directories_ : run_path;
    for (const std::string& entry : linkage.run_path.empty() ? linkage.rpath : linkage.run_path) {
      list.emplace_back(replace_all(replace_all(entry, "${ORIGIN}", loader.origin), loader.origin, directory));
    }
  };
  std::for_each(openers.begin(), openers.end(), add);
  // The program's DT_RPATH counts too, as that of conda's Python does, but its DT_RUNPATH serves only itself.
  if (!openers.empty() && run_path.empty()) {
    add(program);
    run_path.clear();
  }
  for (const std::vector<fs::path>& more : {loader.library_path.directories(environment), run_path}) {
    directories_.insert(directories_.end(), more.begin(), more.end());
  }
}

std::string SearchPath::find(const std::string& name) const {
  const auto found = std::find_if(directories_.begin(), directories_.end(), [&](const fs::path& directory) {
    return directory.is_absolute() && is_file(directory / name);
  });
  return found != directories_.end() ? (*found / name).string() : name;
}

}  // namespace gpuenv::binary
