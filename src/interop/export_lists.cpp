// For conda and pip.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "gpuenv/fetch/url.hpp"
#include "gpuenv/interop/export.hpp"
#include "gpuenv/manifest/edit.hpp"
#include "gpuenv/prefix/install.hpp"
#include "gpuenv/python/index_page.hpp"
#include "gpuenv/python/version.hpp"

namespace gpuenv::interop {
namespace {

void warn_of_the_rest(const Exported& what, bool has_conda, bool has_pip) {
  Strings archives;
  std::size_t others = 0;
  for (const lock::Package& package : what.target.packages) {
    if (package.kind() == lock::Kind::archive) archives.push_back(package.file);
    others += (package.is_conda() && !has_conda) || (package.is_python() && !has_pip) ? 1 : 0;
  }
  if (!archives.empty()) what.reporter.warn("neither conda nor pip can install " + join(archives, ", "));
  if (others == 0) return;
  what.reporter.note(fmt::format("This leaves out {}, which --format {} has",
                                 counted(others, has_conda ? "Python package" : "conda package"),
                                 has_conda ? "requirements" : "conda-explicit"));
}

/// These files end a value at a space.
std::string one_word(const std::string& text) {
  return replace_all(text, " ", "%20");
}

std::string requirement_of(const lock::Package& package) {
  const std::string inside =
      package.build.subdirectory.empty() ? "" : "#subdirectory=" + fetch::percent_encode(package.build.subdirectory);
  if (const auto* git = package.from<lock::GitOrigin>()) {
    return fmt::format("{} @ git+{}@{}{}", package.name, one_word(package.location()), git->commit, inside);
  }
  if (package.from<lock::UrlOrigin>() != nullptr) {
    return fmt::format("{} @ {}{}", package.name, one_word(package.location()), inside);
  }
  if (!package.is_direct()) return package.name + "==" + package.version;
  const std::string path =
      (fs::path(".") / package.location() / package.build.subdirectory).lexically_normal().string();
  if (!is_word(path, "._-+/")) throw Error(Failure::input, "a requirements file cannot name the path " + path);
  return fmt::format("{}{}{}", package.is_editable() ? "-e " : "",
                     path.starts_with('.') || path.starts_with('/') ? "" : "./", path);
}

Strings index_options(const Exported& what) {
  std::set<std::string> lines;
  for (const lock::Package& package : what.target.packages) {
    const auto* origin = package.from<lock::IndexOrigin>();
    if (origin == nullptr || origin->index() == "pypi") continue;
    const std::string url = what.address_of(origin->source) + (origin->subindex.empty() ? "" : "/" + origin->subindex);
    const bool is_flat = python::is_page_of_links(url) || fetch::local_path(url);
    lines.insert(fmt::format("{} {}", is_flat ? "--find-links" : "--extra-index-url", cut(url, "#links").first));
  }
  return {lines.begin(), lines.end()};
}

/// A JSON string is a TOML one too, but for this character.
std::string in_quotes(const std::string& text) {
  return replace_all(trim(to_json(text)), "\x7f", "\\u007f");
}

std::string pylock_origin(const Exported& what, const lock::Package& package) {
  const std::string inside =
      package.build.subdirectory.empty() ? "" : ", subdirectory = " + in_quotes(package.build.subdirectory);
  if (package.kind() == lock::Kind::path) {
    return fmt::format("directory = {{ path = {}, editable = {}{} }}\n", in_quotes(package.location()),
                       package.is_editable(), inside);
  }
  if (const auto* git = package.from<lock::GitOrigin>()) {
    return fmt::format("vcs = {{ type = \"git\", url = {}, commit-id = {}{} }}\n", in_quotes(package.location()),
                       in_quotes(git->commit), inside);
  }
  const std::string version = "version = " + in_quotes(package.version) + "\n";
  const std::string sums = fmt::format("size = {}, hashes = {{ sha256 = \"{}\" }}", package.size, package.sha256.hex());
  if (package.is_direct()) {
    return fmt::format("{}archive = {{ {} = {}, {}{} }}\n", version,
                       package.from<lock::UrlOrigin>() != nullptr ? "url" : "path", in_quotes(package.location()), sums,
                       inside);
  }
  const std::string file =
      fmt::format("{{ name = {}, url = {}, {} }}", in_quotes(package.file), in_quotes(what.url_of(package)), sums);
  return version + (package.kind() == lock::Kind::wheel ? "wheels = [" + file + "]\n" : "sdist = " + file + "\n");
}

}  // namespace

std::string conda_explicit(const Exported& what) {
  warn_of_the_rest(what, true, false);
  std::string text = fmt::format("# conda create -n {} --file THIS_FILE\n# platform: {}\n@EXPLICIT\n", what.name,
                                 to_string(what.target.host.platform));
  // conda installs in the file's order.
  for (const lock::Package* package : prefix::in_dependency_order(what.target.packages)) {
    text += fmt::format("{}#{}\n", replace_all(replace_all(what.url_of(*package), "%2B", "+"), "%21", "!"),
                        package->sha256.hex());
  }
  return text;
}

std::string environment_yml(const Exported& what) {
  warn_of_the_rest(what, true, true);
  Strings channels;
  std::string conda;
  Strings pip = index_options(what);
  for (const lock::Package& package : what.target.packages) {
    if (package.is_python()) pip.push_back(requirement_of(package));
    if (!package.is_conda()) continue;
    const std::string channel =
        package.source() == "conda-forge" ? package.source() : what.address_of(package.source());
    if (!contains(channels, channel)) channels.push_back(channel);
    conda += "  - " + manifest::scalar(fmt::format("{}={}={}", package.name, package.version, package.build_string())) +
             "\n";
  }
  std::string text = "name: " + in_quotes(what.name) + "\nchannels:\n";
  for (const std::string& channel : channels) text += "  - " + manifest::scalar(channel) + "\n";
  text += "  - nodefaults\ndependencies:\n" + conda + (pip.empty() ? "" : "  - pip:\n");
  for (const std::string& line : pip) text += "      - " + manifest::scalar(line) + "\n";
  if (!what.target.env.empty()) text += "variables:\n";
  for (const auto& [name, value] : what.target.env) text += fmt::format("  {}: {}\n", name, in_quotes(value));
  return text;
}

std::string requirements(const Exported& what) {
  warn_of_the_rest(what, false, true);
  const auto& packages = what.target.packages;
  const bool has_hashes = std::none_of(packages.begin(), packages.end(), [](const lock::Package& each) {
    return each.kind() == lock::Kind::git || each.kind() == lock::Kind::path;
  });
  if (!has_hashes) what.reporter.warn("the hashes are left out, since pip takes none beside a folder or a repository");
  std::string text = "# pip install --no-deps -r THIS_FILE\n";
  for (const std::string& option : index_options(what)) text += option + "\n";
  for (const lock::Package& package : packages) {
    if (package.is_python()) {
      text += requirement_of(package) + (has_hashes ? " --hash=sha256:" + package.sha256.hex() : "") + "\n";
    }
  }
  return text;
}

std::string pylock(const Exported& what) {
  warn_of_the_rest(what, false, true);
  std::string text = "lock-version = \"1.0\"\ncreated-by = \"gpuenv\"\n";
  const lock::Package* python = lock::find_package(what.target.packages, lock::Ecosystem::conda, "python");
  if (const auto version = python != nullptr ? python::Version::parse(python->version) : std::nullopt) {
    text += fmt::format("requires-python = \"=={}.{}.*\"\n", version->part(0), version->part(1));
  }
  std::string packages;
  for (const lock::Package& package : what.target.packages) {
    if (package.is_python()) {
      packages += "\n[[packages]]\nname = " + in_quotes(package.name) + "\n" + pylock_origin(what, package);
    }
  }
  return text + (packages.empty() ? "packages = []\n" : packages);
}

}  // namespace gpuenv::interop
