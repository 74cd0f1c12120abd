#include "binaries.hpp"

#include <algorithm>

#include "gpuenv/binary/loader.hpp"
#include "gpuenv/nvidia/library_names.hpp"
#include "gpuenv/os/files.hpp"

namespace gpuenv::verify {
namespace {

/// Returns the component whose library a file is, or an empty string. The libraries of CUDA, cuDNN and NCCL are known
/// by their names wherever they lie. Those of any other component are the ones that its part of the `stack` lists.
std::string component_of(const std::string& file_name, const std::vector<lock::Part>& stack) {
  if (const std::string stem = nvidia::toolkit_stem(file_name); !stem.empty()) {
    return stem == "cupti" ? "" : nvidia::component_of_stem(stem);  // Nothing computes with the profiler's kernels.
  }
  const auto is_file = [&](const std::string& soname) {
    return file_name == soname || file_name.starts_with(soname + ".");
  };
  for (const lock::Part& part : stack) {
    if (!part.is_framework() && std::any_of(part.libraries.begin(), part.libraries.end(), is_file)) return part.name;
  }
  return "";
}

/// Reads a file's GPU code. It returns nothing for a file that cannot be read, which the `files` check reports.
std::optional<nvidia::DeviceCode> try_read(const fs::path& file) {
  try {
    return nvidia::read_device_code(file);
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// Parses what `device_code_json` wrote into the cache.
nvidia::DeviceCode from_value(const Value& value) {
  nvidia::DeviceCode code{.ptx_cuda = recipe::read_numbers(value["cuda"]), .size = value.required("size").number()};
  for (const Value& item : value["sass"].items()) {
    code.sass.insert(item.parsed<nvidia::Architecture>("an architecture"));
  }
  for (const Value& item : value["ptx"].items()) code.ptx.insert(item.parsed<nvidia::Architecture>("an architecture"));
  return code;
}

/// Returns a binary's key in the cache. The path of site-packages varies with the Python version, so it is left out.
std::string key_of(const std::string& path) {
  return contains(path, "/site-packages/") ? std::string(cut(path, "/site-packages/").second) : path;
}

/// Fills in the GPU code of one package's binaries, from `cache_file` if possible. The cache is written only if
/// `is_whole` says that the files are as they were installed, so that a damaged environment cannot spoil it for others.
void read_package(const std::map<std::string, Binary*>& binaries, const fs::path& cache_file, bool is_whole) {
  try {
    const Value cached = parse_json(os::read_file(cache_file), "a cache");
    for (const auto& [key, binary] : binaries) binary->code = from_value(cached.required(key));
    return;
  } catch (const Error&) {
    // The cache entry is missing or damaged.
  }
  Value fresh = Value::map();
  for (const auto& [key, binary] : binaries) {
    const auto code = try_read(binary->file);
    is_whole = is_whole && code;
    fresh.set(key, device_code_json(binary->code = code.value_or(nvidia::DeviceCode{})));
  }
  try {
    if (is_whole && !cache_file.empty()) os::replace_file(cache_file, to_json(fresh), os::Durability::cache);
  } catch (const std::exception&) {
    // GPUENV_HOME may be read-only, and the cache only saves time.
  }
}

/// Returns the name of the framework that a Python package belongs to, or an empty string.
std::string framework_of(const lock::Package& package, const lock::Target& target) {
  for (const lock::Part& part : target.stack) {
    const bool is_part = contains(part.packages, package.name) || is_plugin(package.name, part.name);
    if (part.is_framework() && package.is_conda() == part.is_conda() && is_part) return part.name;
  }
  return "";
}

bool is_named_like_nvidias(const std::string& file_name) {
  const bool is_versioned_dll = file_name.ends_with(".dll") && nvidia::version_in_name(file_name);
  const std::string name = is_versioned_dll ? "lib" + file_name : file_name;
  return name.starts_with("libcu") || name.starts_with("libnv") || name.starts_with("libnpp");
}

/// Ranks a package's binaries. Of those that are built for one CUDA each, a package loads the newest that is not newer
/// than the environment's.
auto weight_of(const Binary& binary, const recipe::Extension* extension, const std::optional<NumericVersion>& cuda) {
  const auto built_for = extension != nullptr ? extension->cuda_of(binary.name()) : std::nullopt;
  return std::tuple(extension != nullptr && extension->holds_kernels(binary.name()), !cuda || built_for <= cuda,
                    built_for, binary.code.size);
}

}  // namespace

Binary unread_binary(const fs::path& file, const std::string& package, const std::string& framework,
                     const std::vector<lock::Part>& stack) {
  Binary binary{.file = file,
                .package = package,
                .framework = framework,
                .component = component_of(file.filename().string(), stack)};
  if (!framework.empty()) binary.role = Binary::Role::framework;
  if (!binary.component.empty()) binary.role = Binary::Role::component;
  return binary;
}

Binary read_binary(const fs::path& file, const std::string& package, const std::string& framework) {
  Binary binary = unread_binary(file, package, framework);
  binary.code = try_read(file).value_or(nvidia::DeviceCode{});
  return binary;
}

bool is_plugin(const std::string& project, const std::string& recipe) {
  return project.starts_with(recipe + "-cuda");
}

std::vector<Binary> read_binaries(const fs::path& root, const lock::Target& target,
                                  const prefix::FileManifest& file_manifest, const fs::path& cache) {
  std::map<std::string_view, Strings> paths;  // The key is the file name of the package that owns the paths.
  for (const auto& [path, file] : file_manifest) {
    if (!file.is_link && binary::Loader::native().is_shared_library(path.substr(path.rfind('/') + 1))) {
      paths[file.owner].emplace_back(path);
    }
  }
  std::vector<Binary> binaries;
  for (const lock::Package& package : target.packages) {
    const Strings& own = paths[package.file];
    if (own.empty()) continue;
    const std::size_t first = binaries.size();
    for (const std::string& path : own) {
      binaries.push_back(unread_binary(root / path, package.name, framework_of(package, target), target.stack));
    }
    std::map<std::string, Binary*> by_key;
    for (std::size_t i = 0; i < own.size(); ++i) by_key[key_of(own[i])] = &binaries[first + i];
    // The hash does not determine the files that are built from a source distribution, nor those that are picked out of
    // an archive, so these are never cached.
    const bool is_cached = !cache.empty() && !package.is_built() && package.kind() != lock::Kind::archive;
    read_package(by_key, is_cached ? cache / package.sha256.hex() : fs::path(),
                 std::all_of(own.begin(), own.end(),
                             [&](const std::string& path) { return file_manifest.find(path)->matches(root / path); }));
  }
  return binaries;
}

bool is_dispensable(const Binary& binary) {
  const std::string stem = nvidia::toolkit_stem(binary.name());
  return stem == "cufft" || stem == "nccl";
}

bool is_left_out(const lock::Target& target, const std::string& library) {
  return nvidia::toolkit_stem(library) == "nccl" && target.part("cuda") != nullptr && target.part("nccl") == nullptr;
}

std::vector<const Binary*> deciding(const std::vector<Binary>& binaries, const recipe::RecipeIndex& recipes,
                                    const std::optional<NumericVersion>& cuda) {
  std::vector<const Binary*> chosen;
  std::map<std::string, const Binary*> largest;
  for (const Binary& binary : binaries) {
    if (binary.code.empty()) continue;
    // NVIDIA's libraries outside the components serve features of newer GPUs, and a framework runs without them on
    // older ones.
    const bool is_nvidias = is_named_like_nvidias(binary.name()) || binary.package.starts_with("nvidia-");
    const recipe::Extension* extension = recipes.extension(binary.package);
    if (binary.role == Binary::Role::component) {
      chosen.push_back(&binary);
    } else if (!is_nvidias || (extension != nullptr && extension->holds_kernels(binary.name()))) {
      const Binary*& so_far = largest[binary.package];
      if (so_far == nullptr || weight_of(*so_far, extension, cuda) < weight_of(binary, extension, cuda)) {
        so_far = &binary;
      }
    }
  }
  for (const auto& [package, binary] : largest) {
    chosen.insert(binary->role == Binary::Role::framework ? chosen.begin() : chosen.end(), binary);
  }
  return chosen;
}

std::optional<NumericVersion> cuda_of(const lock::Target& target) {
  const lock::Part* part = target.part("cuda");
  const auto version = part != nullptr ? NumericVersion::parse(part->version) : std::nullopt;
  return version ? std::optional(NumericVersion::of(version->part(0), version->part(1))) : std::nullopt;
}

Value device_code_json(const nvidia::DeviceCode& code) {
  const auto listed = [](const std::set<nvidia::Architecture>& targets) {
    Strings texts;
    for (const nvidia::Architecture& target : targets) texts.push_back(target.str());
    return texts;
  };
  Value value = Value::map().set("size", code.size).set("sass", listed(code.sass)).set("ptx", listed(code.ptx));
  return value.set_if_any("cuda", code.ptx_cuda ? code.ptx_cuda->str() : "");
}

nvidia::Fit fit_of(const Binary& binary, const nvidia::TargetHost& host, const recipe::RecipeIndex& recipes) {
  const auto& cuda = binary.code.ptx_cuda;
  return binary.code.fit(binary.name(), cuda ? recipes.own_driver(*cuda, host.driver_platform()) : std::nullopt, host);
}

}  // namespace gpuenv::verify
