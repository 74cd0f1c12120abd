#include "gpuenv/conda/repodata.hpp"
#include "gpuenv/fetch/url.hpp"
#include "gpuenv/lock/lock.hpp"
#include "gpuenv/manifest/manifest.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/python/file_name.hpp"

namespace gpuenv::lock {
namespace {

/// These go into paths and addresses.
std::string read_word(const Value& value) {
  const std::string& text = value.text();
  if (!os::is_contained_path(text) || text.find_first_of("/\\ ") != std::string::npos) {
    throw value.is_not("a plain name");
  }
  return text;
}

Strings read_words(const Value& list) {
  Strings texts;
  for (const Value& item : list.items()) texts.push_back(read_word(item));
  return texts;
}

gpu::HostFacts read_host(const Value& entry) {
  entry.allow_keys({"platform", "glibc", "driver", "gpus", "wsl"});
  gpu::HostFacts host{recipe::read_platform(entry.required("platform")), recipe::read_numbers(entry["glibc"]),
                      recipe::read_numbers(entry["driver"])};
  host.wsl = entry["wsl"].present() && entry["wsl"].flag();
  host.cpu_only = entry["gpus"].kind() == Value::Kind::text && entry["gpus"].text() == "none";
  if (host.cpu_only) return host;
  for (const Value& gpu : entry["gpus"].items()) {
    gpu.allow_keys({"name", "capability"});
    host.gpus.push_back({gpu["name"].text_or("")});
    if (gpu["capability"].present()) {
      host.gpus.back().capability = gpu["capability"].parsed<gpu::Capability>("a compute capability");
    }
  }
  return host;
}

gpu::Needs read_needs(const Value& entry) {
  entry.allow_keys({"glibc", "driver", "code"});
  gpu::Needs needs{recipe::read_numbers(entry["glibc"]), recipe::read_numbers(entry["driver"])};
  for (const Value& code : entry["code"].items()) {
    code.allow_keys({"library", "sass", "ptx", "ptx-driver"});
    needs.code.push_back({code.required("library").text(), recipe::read_capabilities(code["sass"]),
                          recipe::read_capabilities(code["ptx"]), recipe::read_numbers(code["ptx-driver"])});
  }
  return needs;
}

Provider read_provider(const Value& value) {
  for (const Provider provider : {Provider::conda, Provider::wheels, Provider::framework, Provider::archives}) {
    if (value.text_or("conda") == to_string(provider)) return provider;
  }
  throw value.is_not("conda, wheels, framework or archives");
}

Part read_part(const Value& entry) {
  entry.allow_keys({"name", "version", "from", "packages", "libraries", "module", "constraints", "env", "verify"});
  Part part{.name = read_word(entry.required("name")),
            .version = read_word(entry.required("version")),
            .packages = read_words(entry.required("packages")),
            .libraries = read_words(entry["libraries"]),
            .module = entry["module"].text_or(""),
            .env = recipe::read_variables(entry["env"]),
            .verify = entry["verify"].text_or(""),
            .from = read_provider(entry["from"])};
  for (const Value& constraint : entry["constraints"].items()) {
    part.constraints.push_back(constraint.parsed<python::Requirement>("a Python requirement").str());
  }
  return part;
}

Kind read_kind(const Value& value) {
  for (const Kind kind : {Kind::conda, Kind::wheel, Kind::sdist, Kind::archive, Kind::git, Kind::path}) {
    if (value.text() == to_string(kind)) return kind;
  }
  throw value.is_not("conda, wheel, sdist, archive, git or path");
}

std::vector<Package> read_packages(const Value& list);

/// Reviewers read the name and version, and the file is what gets installed.
bool agrees_with_file(const Package& package) {
  if (package.is_conda()) {
    return conda::file_stem(package.file) == join({package.name, package.version, package.build}, "-");
  }
  if (package.kind != Kind::wheel && (package.kind != Kind::sdist || !package.location.empty())) return true;
  const auto name = package.kind == Kind::wheel ? python::FileName::parse_wheel(package.file)
                                                : python::FileName::parse_sdist(package.file, package.name);
  const auto version = python::Version::parse(package.version);
  return name && version && name->project == package.name && name->version == *version;
}

void read_location(const Value& entry, Package& package) {
  const bool is_git = package.kind == Kind::git;
  package.location =
      is_git || package.kind == Kind::path ? entry.required("location").text() : entry["location"].text_or("");
  if ((is_git || contains(package.location, "://")) && !manifest::is_direct_url(package.location, is_git)) {
    throw entry["location"].is_not("an address that gpuenv installs from");
  }
  if (!is_git && fetch::is_http(package.location) && fetch::masked(package.location) != package.location) {
    package.secret_url = std::exchange(package.location, fetch::masked(package.location));
  }
  package.ref = entry["ref"].text_or("");
  if (is_git) package.commit = entry.required("commit").text();
  if (is_git && (package.commit.size() < 40 || !is_word(package.commit, ""))) {
    throw entry["commit"].is_not("a whole commit");
  }
  package.subdirectory = entry["subdirectory"].text_or("");
  if (!package.subdirectory.empty() && !os::is_contained_path(package.subdirectory)) {
    throw entry["subdirectory"].is_not("a path inside the source");
  }
  package.editable = package.kind == Kind::path && entry["editable"].present() && entry["editable"].flag();
  if (entry["content"].present()) package.content = entry["content"].parsed<Sha256>("a SHA-256 digest");
}

Package read_package(const Value& entry) {
  entry.allow_keys({"name",          "version",   "build",      "kind",     "source",     "place",
                    "subdir",        "file",      "sha256",     "size",     "depends",    "constrains",
                    "site-packages", "build-env", "build-with", "location", "ref",        "commit",
                    "subdirectory",  "editable",  "content",    "build-in", "job-memory", "toolkit"});
  Package package{.name = read_word(entry.required("name")),
                  .version = read_word(entry.required("version")),
                  .kind = read_kind(entry.required("kind")),
                  .source = manifest::read_name(entry.required("source")),
                  .file = read_word(entry.required("file")),
                  .sha256 = entry.required("sha256").parsed<Sha256>("a SHA-256 digest"),
                  .size = entry.required("size").number(),
                  .depends = entry["depends"].texts(),
                  .constrains = entry["constrains"].texts(),
                  .site_packages = entry["site-packages"].text_or(""),
                  .build_with = read_packages(entry["build-with"]),
                  .build_env = recipe::read_variables(entry["build-env"]),
                  .place = entry["place"].text_or(""),
                  .build_in = read_words(entry["build-in"]),
                  .job_memory = entry["job-memory"].present() ? entry["job-memory"].number() : 0,
                  .toolkit = entry["toolkit"].present() && entry["toolkit"].flag()};
  read_location(entry, package);
  if (!package.place.empty() && (!is_word(package.place, "._-/") || !os::is_contained_path(package.place))) {
    throw entry["place"].is_not("a path under the source");
  }
  if (package.is_conda()) {
    package.subdir = read_word(entry.required("subdir"));
    package.build = read_word(entry.required("build"));
  }
  if (!package.site_packages.empty() && !os::is_contained_path(package.site_packages)) {
    throw entry["site-packages"].is_not("a path inside the environment");
  }
  if (!agrees_with_file(package)) {
    throw entry["file"].error("this is not the file of " + package.name + " " + package.version);
  }
  return package;
}

std::vector<Package> read_packages(const Value& list) {
  std::vector<Package> packages;
  for (const Value& entry : list.items()) {
    Package package = read_package(entry);
    if (find_package(packages, package.is_conda(), package.name) != nullptr) {
      throw entry.error("'" + package.name + "' is locked twice");
    }
    packages.push_back(std::move(package));
  }
  return packages;
}

Target read_target(const Value& entry) {
  entry.allow_keys({"name", "host", "needs", "stack", "toolkit", "env", "packages"});
  Target target{.name = manifest::read_name(entry.required("name")),
                .host = read_host(entry.required("host")),
                .needs = read_needs(entry["needs"]),
                .env = recipe::read_variables(entry["env"]),
                .packages = read_packages(entry.required("packages")),
                .full_toolkit = entry["toolkit"].text_or("") == "full"};
  for (const Value& item : entry["stack"].items()) {
    target.stack.push_back(read_part(item));
    for (const std::string& name : target.stack.back().packages) {
      if (find_package(target.packages, target.stack.back().is_conda(), name) == nullptr) {
        throw item["packages"].error("'" + name + "' is not among the locked packages");
      }
    }
  }
  return target;
}

}  // namespace

Lock read_lock(const fs::path& file) {
  return parse_lock(parse_yaml(os::read_input_file(file, max_file_size), file.string()));
}

Lock parse_lock(const Value& document) {
  document.require_format(format_version);
  document.allow_keys({"format", "name", "manifest", "targets"});
  Lock lock{.manifest = document.required("manifest").parsed<Sha256>("a SHA-256 digest")};
  if (document["name"].present()) lock.name = manifest::read_name(document["name"]);
  for (const Value& entry : document.required("targets").items()) lock.targets.push_back(read_target(entry));
  if (lock.targets.empty()) throw document["targets"].error("the lock has no targets");
  return lock;
}

}  // namespace gpuenv::lock
