#include "conda_install.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "gpuenv/conda/relocate.hpp"

namespace gpuenv::prefix {
namespace {

/// Python's record of its compiler flags holds the prefix unquoted, so that under a path with spaces
/// no extension would build. This returns code that is appended to that record and escapes the prefix.
std::string sysconfig_repair(const std::string& prefix) {
  return fmt::format(R"(

for _name, _value in list(build_time_vars.items()):
    _is_command = _name in ("CC", "CXX", "CPP", "LINKCC", "MAINCC") or "FLAGS" in _name or "SHARED" in _name
    if _is_command and isinstance(_value, str):
        build_time_vars[_name] = _value.replace("{0}", "{0}".replace(" ", "\\ "))
)",
                     prefix);
}

std::string relocated(const conda::PackagePath& file, std::string bytes, const std::string& prefix) {
  if (file.placeholder.empty()) return bytes;
  if (!is_linux(Layout::native().platform)) {
    return file.binary ? conda::relocate_windows_program(std::move(bytes), file.placeholder, prefix)
                       : conda::relocate_windows_text(bytes, file.placeholder, prefix);
  }
  const bool needs_repair = contains(prefix, " ") && glob_matches(Layout::native().sysconfig_glob, file.path);
  return conda::relocate_text(bytes, file.placeholder, prefix) + (needs_repair ? sysconfig_repair(prefix) : "");
}

/// Maps a path in a noarch Python package, which is independent of Python's version, to its path in the prefix.
std::string noarch_destination(const std::string& path, const PythonLayout& python) {
  const auto [top, rest] = cut(path, "/");
  if (top == "site-packages" && !rest.empty()) return fmt::format("{}/{}", python.site_packages, rest);
  return top == "python-scripts" && !rest.empty() ? fmt::format("{}/{}", Layout::native().scripts, rest) : path;
}

Value path_record(const std::string& path, const conda::PackagePath& file, const archive::Member& member) {
  const char* type = member.is_file()                             ? "hardlink"
                     : member.type == archive::Member::Type::link ? "softlink"
                                                                  : "directory";
  Value record = Value::map();
  record.set("_path", path).set("path_type", type).set_if_any("sha256", file.sha256).set("size_in_bytes", member.size);
  if (!file.placeholder.empty()) {
    record.set("prefix_placeholder", file.placeholder).set("file_mode", file.binary ? "binary" : "text");
  }
  return record;
}

/// Returns the record in conda-meta/ from which conda and editors learn what is installed. A channel may patch a
/// package's dependencies, so those in the lockfile replace the archive's own.
std::string conda_meta(const lock::Package& package, const Value& index, Value paths) {
  Value record = Value::map();
  for (const Value& field : index.members()) {
    if (field.key() != "depends" && field.key() != "constrains") record.set(field.key(), field);
  }
  Value files = Value::list();
  for (const Value& path : paths.items()) files.push(path["_path"]);
  record.set("depends", package.depends)
      .set("constrains", package.conda().constrains)
      .set("channel", package.source())
      .set("fn", package.file);
  record.set("url", fmt::format("{}/{}/{}", package.source(), package.conda().subdir, package.file))
      .set("sha256", package.sha256.hex())
      .set("size", package.size);
  Value data = Value::map();
  data.set("paths_version", 1).set("paths", std::move(paths));
  record.set("files", std::move(files)).set("paths_data", std::move(data));
  return to_json(record);
}

/// On Windows the store has a copy in place of a symlink to a directory, and the package lists only the symlink.
void add_copied_directories(const store::Entry& entry, std::vector<conda::PackagePath>& paths) {
  std::set<std::string> listed;
  for (const conda::PackagePath& file : paths) listed.insert(file.path);
  for (const archive::Member& member : entry.members) {
    if (!member.is_file() || listed.contains(member.path)) continue;
    std::size_t end = member.path.find('/');
    while (end != std::string::npos && !listed.contains(member.path.substr(0, end))) {
      end = member.path.find('/', end + 1);
    }
    if (end != std::string::npos) paths.push_back({member.path});
  }
}

/// The copy that stands for a symlink holds the placeholder too, although the package lists it only for the original.
void mark_copied_placeholders(const store::Entry& entry, std::vector<conda::PackagePath>& paths) {
  std::multimap<std::uint64_t, const conda::PackagePath*> originals;
  for (const conda::PackagePath& file : paths) {
    const archive::Member* member = file.placeholder.empty() ? nullptr : entry.find(file.path);
    if (member != nullptr && member->is_file()) originals.emplace(member->size, &file);
  }
  for (conda::PackagePath& file : paths) {
    const archive::Member* member = file.placeholder.empty() ? entry.find(file.path) : nullptr;
    if (member == nullptr || !member->is_file()) continue;
    for (auto [each, end] = originals.equal_range(member->size); each != end; ++each) {
      const conda::PackagePath& original = *each->second;
      if (os::read_file(entry.root / original.path) != os::read_file(entry.root / file.path)) continue;
      file.placeholder = original.placeholder;
      file.binary = original.binary;
      break;
    }
  }
}

}  // namespace

std::string conda_meta_path(const lock::Package& package) {
  return fmt::format("conda-meta/{}-{}-{}.json", package.name, package.version, package.build_string());
}

CondaPlan plan_conda_package(const fs::path& prefix, const lock::Package& package, store::Entry entry,
                             const std::optional<PythonLayout>& python) {
  conda::PackageInfo info = conda::read_package_info(entry.root);
  if (info.noarch_python && !python) {
    throw Error(Failure::input, "it is a Python package, and the lockfile has no Python");
  }
  if (!is_linux(Layout::native().platform)) {
    add_copied_directories(entry, info.paths);
    mark_copied_placeholders(entry, info.paths);
  }
  CondaPlan plan;
  Value paths = Value::list();
  for (conda::PackagePath& file : info.paths) {
    const archive::Member* member = entry.find(file.path);
    if (member == nullptr && os::is_contained_path(file.path) && fs::is_directory(entry.root / file.path)) continue;
    if (member == nullptr) {
      const bool is_ascii = std::ranges::all_of(file.path, [](unsigned char c) { return c < 0x80; });
      throw Error(Failure::download, "it lists '" + file.path + "', which it does not hold")
          .with_hint(is_ascii ? "" : "if an earlier gpuenv unpacked it, run 'gpuenv gc' and try again");
    }
    std::string path = info.noarch_python ? noarch_destination(file.path, python.value()) : file.path;
    paths.push(path_record(path, file, *member));
    plan.files.push_back({std::move(file), std::move(path), static_cast<std::size_t>(member - entry.members.data())});
  }
  for (const std::string& entry_point : info.noarch_python ? info.entry_points : Strings()) {
    plan.launchers.push_back(make_launcher(entry_point, prefix / python.value().program));
    const char* type =
        is_linux(Layout::native().platform) ? "unix_python_entry_point" : "windows_python_entry_point_exe";
    paths.push(Value::map().set("_path", plan.launchers.back().path).set("path_type", type));
  }
  plan.record = conda_meta(package, info.index, std::move(paths));
  plan.entry = std::move(entry);
  return plan;
}

void install_conda_package(Linker& linker, const lock::Package& package, CondaPlan plan) {
  const bool on_windows = !is_linux(Layout::native().platform);
  for (const auto& [file, path, index] : plan.files) {
    const archive::Member& member = plan.entry.members[index];
    if (!member.is_file() || (!file.must_copy && file.placeholder.empty())) {
      linker.place(path, plan.entry, member);
    } else if (on_windows && file.binary && !file.placeholder.empty() && !path.ends_with(".exe")) {
      linker.place_unlisted(path, plan.entry, member);  // Windows' packages are built to need no change to a binary.
    } else if (!on_windows && file.binary && !file.placeholder.empty()) {
      linker.place_relocated(path, plan.entry, member, file.placeholder, Sha256::parse(file.sha256).has_value());
    } else {
      linker.write(path, relocated(file, os::read_file(plan.entry.root / file.path), linker.root().string()),
                   member.type == archive::Member::Type::program);
    }
  }
  for (const Launcher& launcher : plan.launchers) linker.write(launcher.path, launcher.text, true);
  linker.write(conda_meta_path(package), std::move(plan.record));
}

}  // namespace gpuenv::prefix
