#include "wheel_install.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/conda/relocate.hpp"
#include "gpuenv/fetch/url.hpp"
#include "gpuenv/prefix/launcher.hpp"
#include "gpuenv/python/metadata.hpp"

namespace gpuenv::prefix {
namespace {

/// Returns the package's direct_url.json (PEP 610), from which `pip freeze` knows where it came from. The result is
/// null for a package from an index, and for a file beside the lockfile.
Value direct_url(const lock::Package& package) {
  Value origin = Value::map();
  if (const auto* local = package.from<lock::DirectoryOrigin>(); local != nullptr && !local->absolute.empty()) {
    origin.set("url", fetch::Url::of_file(local->absolute).str())
        .set("dir_info", Value::map().set("editable", local->editable));
  } else if (const auto* git = package.from<lock::GitOrigin>()) {
    Value info = Value::map().set("vcs", "git").set("commit_id", git->commit);
    origin.set("url", git->url).set("vcs_info", info.set_if_any("requested_revision", git->ref));
  } else if (const auto* remote = package.from<lock::UrlOrigin>()) {
    origin.set("url", remote->url).set("archive_info", Value::map().set("hash", "sha256=" + package.sha256.hex()));
  } else {
    return {};
  }
  return origin.set_if_any("subdirectory", package.build.subdirectory);
}

/// Sorts the rows, and keeps the last of those that have one path.
void sort_by_path(std::vector<python::RecordRow>& rows) {
  std::ranges::stable_sort(rows, {}, &python::RecordRow::path);
  const auto same_path = [](const auto& a, const auto& b) { return a.path == b.path; };
  rows.erase(rows.begin(), std::unique(rows.rbegin(), rows.rend(), same_path).base());
}

class WheelInstaller {
 public:
  WheelInstaller(Linker& linker, const lock::Package& package, const store::Entry& entry, const PythonLayout& python)
      : linker_(linker),
        package_(package),
        entry_(entry),
        python_(python),
        dist_info_(python::find_dist_info(entry.paths(), package.name)),
        shipped_(python::parse_record(read_info("RECORD"))) {
    sort_by_path(shipped_);
    rows_.reserve(entry.members.size());
  }

  void install() {
    const std::string wheel = read_info("WHEEL");
    if (const std::string_view version = trim(cut(cut(wheel, "Wheel-Version:").second, "\n").first);
        !version.starts_with("1.")) {
      throw Error(Failure::download, fmt::format("its Wheel-Version is '{}', and gpuenv installs 1.x", version));
    }
    const Strings replaced{dist_info_ + "/RECORD", dist_info_ + "/INSTALLER"};
    for (const archive::Member& member : entry_.members) {
      if (member.is_file() && !contains(replaced, member.path)) install_member(member);
    }
    install_launchers("console_scripts", Interface::console);
    install_launchers("gui_scripts", Interface::windows);
    write(in_site_packages(dist_info_ + "/INSTALLER"), "gpuenv\n", false);
    if (const Value origin = direct_url(package_); origin.present()) {
      write(in_site_packages(dist_info_ + "/direct_url.json"), to_json(origin), false);
    }

    rows_.push_back({dist_info_ + "/RECORD"});
    sort_by_path(rows_);
    linker_.write(in_site_packages(dist_info_ + "/RECORD"), python::format_record(rows_));
  }

 private:
  [[nodiscard]] std::string read_info(const std::string& name) const {
    return os::try_read_file(entry_.root / dist_info_ / name).value_or("");
  }
  [[nodiscard]] std::string in_site_packages(std::string_view path) const {
    return std::string(site_packages_).append(path);
  }

  void install_member(const archive::Member& member) {
    const auto [top, inner] = cut(member.path, "/");
    const auto [scheme, rest] = cut(inner, "/");
    if (!top.ends_with(".data") || !python::normalize_name(top).starts_with(package_.name + "-")) {
      place(in_site_packages(member.path), member);
    } else if (scheme == "purelib" || scheme == "platlib") {
      place(in_site_packages(rest), member);
    } else if (scheme == "headers") {
      place(fmt::format("{}/{}/{}", python_.headers, package_.name, rest), member);
    } else if (scheme == "data") {
      place(std::string(rest), member);
    } else if (scheme == "scripts") {
      install_script(fmt::format("{}/{}", Layout::native().scripts, rest), member);
    } else {
      throw Error(Failure::download, "'" + member.path + "' is in no directory that wheels may use");
    }
  }

  void install_launchers(std::string_view group, Interface kind) {
    for (const std::string& entry_point : python::entry_points_in(read_info("entry_points.txt"), group)) {
      const Launcher launcher = make_launcher(entry_point, linker_.root() / python_.program, kind);
      write(launcher.path, launcher.text, true);
    }
  }

  /// Installs one of a wheel's scripts as an executable. A "#!python" header is pointed at the prefix's Python.
  void install_script(const std::string& path, const archive::Member& member) {
    const fs::path source = entry_.root / member.path;
    const bool for_python = os::File::open(source).read_at(0, 8) == "#!python";
    if (!for_python && member.type == archive::Member::Type::program) {
      place(path, member);
      return;
    }
    const std::string text = os::read_file(source);
    const auto [first_line, body] = cut(text, "\n");
    const std::string python = (linker_.root() / python_.program).string();
    const std::string_view arguments = trim(cut(first_line, " ").second);
    write(path,
          !for_python                           ? text
          : is_linux(Layout::native().platform) ? conda::with_script_header(python, arguments, body)
                                                : conda::windows_script_header(python, arguments).append(body),
          true);
  }

  /// Installs a member and lists it in RECORD. The archive's digest vouches for the content, so the hash in the wheel's
  /// own RECORD is passed on unchecked. A file that has no hash there is hashed once it is installed.
  void place(const std::string& path, const archive::Member& member) {
    const auto row = std::ranges::lower_bound(shipped_, member.path, {}, &python::RecordRow::path);
    std::string hash = row != shipped_.end() && row->path == member.path ? std::move(row->hash) : "";
    const bool is_listed = hash.starts_with("sha256=") || path.ends_with(".pyc");
    is_listed ? linker_.place(path, entry_, member) : linker_.place_unlisted(path, entry_, member);
    note(path, std::move(hash), member.size);
  }

  void write(const std::string& path, const std::string& text, bool program) {
    linker_.write(path, text, program);
    note(path, "sha256=" + Sha256::of(text).base64(), text.size());
  }

  void note(const std::string& path, std::string hash, std::uint64_t size) {
    std::string relative = path.starts_with(site_packages_)
                               ? path.substr(site_packages_.size())
                               : fs::path(path).lexically_relative(python_.site_packages).generic_string();
    rows_.push_back({std::move(relative), std::move(hash), std::to_string(size)});
  }

  Linker& linker_;
  const lock::Package& package_;
  const store::Entry& entry_;
  const PythonLayout& python_;
  const std::string site_packages_ = python_.site_packages + "/";
  std::string dist_info_;
  std::vector<python::RecordRow> shipped_;  // These are the rows of the wheel's own RECORD, sorted.
  std::vector<python::RecordRow> rows_;
};

}  // namespace

void install_wheel(Linker& linker, const lock::Package& package, const store::Entry& entry,
                   const PythonLayout& python) {
  WheelInstaller(linker, package, entry, python).install();
}

}  // namespace gpuenv::prefix
