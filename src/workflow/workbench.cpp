#include "workbench.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/os/system.hpp"
#include "gpuenv/prefix/install.hpp"

namespace gpuenv::workflow {

Workbench::Workbench(const Settings& settings, const manifest::Manifest* manifest, Reporter& reporter)
    : reporter_(reporter),
      fetcher_(settings.fetch),
      cache_(fetcher_, settings.home / "cache"),
      sources_(settings, manifest, cache_),
      catalog_([this](const std::string& source) { return sources_.url(source); }, cache_),
      store_(settings.home),
      builder_(store_, settings.home / "logs", settings.environment, reporter) {
  prefix::require_usable_path(settings.home);
}

void Workbench::add_missing(const lock::Package& package, const std::vector<lock::Package>& python,
                            std::vector<lock::Package>& missing) const {
  if (package.kind == lock::Kind::sdist && store_.find_built(build::build_key(package, python))) return;
  const bool listed = std::any_of(missing.begin(), missing.end(),
                                  [&](const lock::Package& other) { return other.sha256 == package.sha256; });
  if (!listed && !store_.contains(package.sha256)) missing.push_back(package);
  for (const lock::Package& tool : package.build_with) add_missing(tool, python, missing);
}

std::vector<lock::Package> Workbench::missing(const std::vector<lock::Package>& packages) const {
  std::vector<lock::Package> missing;
  for (const lock::Package& package : packages) add_missing(package, packages, missing);
  return missing;
}

std::string Workbench::locate(const lock::Package& package, Platform platform) {
  if (package.is_conda()) return catalog_.channel(package.source, platform).file_url(package.subdir, package.file);
  const std::vector<python::IndexFile>& files = catalog_.index(package.index()).files(package.name);
  const python::IndexFile* best = nullptr;
  for (const python::IndexFile& file : files) {
    // One page can offer different files under one name.
    if (file.file == package.file && (best == nullptr || file.sha256 == package.sha256)) best = &file;
  }
  if (best == nullptr) throw Error(Failure::download, "it does not offer " + package.file);
  return best->url();
}

std::vector<store::Artifact> Workbench::locate_all(const std::vector<lock::Package>& packages, Platform platform) {
  for (const lock::Package& package : packages) {
    if (!package.is_conda()) catalog_.index(package.index()).prefetch(package.name);
  }
  std::vector<store::Artifact> artifacts;
  for (const lock::Package& package : packages) {
    try {
      artifacts.push_back({package.file, package.source, locate(package, platform), package.sha256, package.size});
    } catch (const Error& error) {
      throw resolve::source_error(error, package.source);
    }
  }
  return artifacts;
}

void Workbench::fetch_missing(const std::vector<lock::Package>& packages, Platform platform) {
  const std::vector<store::Artifact> artifacts = locate_all(missing(packages), platform);
  try {
    store_.fetch(artifacts, fetcher_, reporter_);
  } catch (const Error& error) {
    if (error.cause() != fetch::cause_not_found) throw;
    // A channel's repodata may put its files elsewhere. That is rare, and the repodata is large, so it is
    // fetched only now.
    const std::vector<lock::Package> rest = missing(packages);
    bool moved = false;
    for (const lock::Package& package : rest) {
      if (!package.is_conda()) continue;
      catalog_.channel(package.source, platform).load();
      const std::string url = locate(package, platform);
      moved = moved || std::none_of(artifacts.begin(), artifacts.end(),
                                    [&](const store::Artifact& tried) { return tried.url == url; });
    }
    if (!moved) throw;
    store_.fetch(locate_all(rest, platform), fetcher_, reporter_);
  }
}

Workbench::Inspection Workbench::inspect(const std::string& source, const std::string& url, const std::string& file,
                                         const std::optional<Sha256>& sha256) {
  const bool stored = sha256 && store_.contains(*sha256);
  const store::Entry entry =
      store_.open(stored ? *sha256 : store_.fetch({{file, source, url, sha256}}, fetcher_, reporter_).front());
  Inspection inspection{entry.sha256, entry.size};
  try {
    if (const auto wheel = python::FileName::parse_wheel(file)) {
      inspection.metadata =
          os::read_file(entry.root / python::find_dist_info(entry.paths(), wheel->project) / "METADATA");
    } else if (entry.find("info/index.json") == nullptr) {
      build::Source sdist = build::read_source(entry);
      inspection.metadata = std::move(sdist.metadata);
      inspection.build_requirements = std::move(sdist.requirements);
    }
  } catch (const Error& error) {
    throw error.within(file);
  }
  return inspection;
}

std::string Workbench::backend_answer(const std::string& question, const lock::Package& sdist,
                                      const std::vector<lock::Package>& python,
                                      const std::function<std::string()>& ask) {
  const std::string key = question + " " + build::build_key(sdist, python).hex();
  if (auto answer = cache_.recall(key)) return std::move(*answer);
  std::vector<lock::Package> needed = python;
  needed.insert(needed.end(), sdist.build_with.begin(), sdist.build_with.end());
  fetch_missing(needed, os::platform());
  reporter_.note(fmt::format("Asking {} for its {}", sdist.file, question));
  std::string answer = ask();
  cache_.remember(key, answer);
  return answer;
}

Strings Workbench::further_build_requirements(const lock::Package& sdist, const std::vector<lock::Package>& python) {
  return parse_json(backend_answer("build requirements", sdist, python,
                                   [&] { return to_json(builder_.further_requirements(sdist, python)); }),
                    sdist.file)
      .texts();
}

std::string Workbench::build_metadata(const lock::Package& sdist, const std::vector<lock::Package>& python) {
  return backend_answer("metadata", sdist, python, [&] { return builder_.metadata(sdist, python); });
}

prefix::EntryOf Workbench::prepare(const lock::Target& target) {
  fetch_missing(target.packages, target.host.platform);
  const auto entry_of = [this, python = prefix::python_closure(target.packages)](const lock::Package& package) {
    return builder_.installable(package, python);
  };
  for (const lock::Package& package : target.packages) {
    if (package.kind == lock::Kind::sdist) entry_of(package);  // a failed build should not wait for the installation
  }
  return entry_of;
}

Sha256 installed_entry(const store::Store& store, const lock::Package& package,
                       const std::vector<lock::Package>& packages) {
  if (package.kind != lock::Kind::sdist) return package.sha256;
  return store.find_built(build::build_key(package, packages)).value_or(package.sha256);
}

}  // namespace gpuenv::workflow
