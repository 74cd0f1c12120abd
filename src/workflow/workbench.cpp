#include "workbench.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/fetch/url.hpp"
#include "gpuenv/os/system.hpp"
#include "gpuenv/prefix/install.hpp"

namespace gpuenv::workflow {

Workbench::Workbench(const Settings& settings, const manifest::Manifest* manifest, const fs::path& project,
                     Reporter& reporter)
    : manifest_(manifest),
      reporter_(reporter),
      fetcher_(settings.fetch),
      cache_(fetcher_, settings.home / "cache"),
      sources_(settings, manifest, cache_),
      catalog_([this](const std::string& source) { return sources_.url(source); }, cache_),
      store_(settings.home),
      builder_(store_, settings.home / "logs", without_secrets(settings.environment), reporter),
      places_(*this, project, settings.environment) {
  prefix::require_usable_path(settings.home);
}

void Workbench::add_missing(const lock::Package& package, const lock::Target& target, std::set<std::string>& seen,
                            std::vector<lock::Package>& missing) const {
  if (package.is_built() && !package.editable && store_.find_built(build::build_key(package, target))) return;
  if (!package.editable && seen.insert(package.entry().hex()).second && !store_.contains(package.entry())) {
    missing.push_back(package);
  }
  for (const lock::Package& tool : package.build_with) add_missing(tool, target, seen, missing);
}

std::vector<lock::Package> Workbench::missing(const lock::Target& target) const {
  std::set<std::string> seen;
  std::vector<lock::Package> missing;
  for (const lock::Package& package : target.packages) add_missing(package, target, seen, missing);
  return missing;
}

std::string Workbench::locate(const lock::Package& package, Platform platform) {
  if (package.is_conda()) return catalog_.channel(package.source, platform).file_url(package.subdir, package.file);
  if (!package.location.empty()) return package.location;
  if (package.kind == lock::Kind::archive) return catalog_.file_url(package.source, package.place + "/" + package.file);
  const std::vector<python::IndexFile>& files = catalog_.index(package.index()).files(package.name);
  const python::IndexFile* best = nullptr;
  for (const python::IndexFile& file : files) {
    // One page can offer different files under one name.
    if (file.file == package.file && (best == nullptr || file.sha256 == package.sha256)) best = &file;
  }
  if (best == nullptr) {
    throw Error(Failure::download, "it does not offer " + package.file).with_cause(std::string(fetch::cause_not_found));
  }
  return best->url();
}

std::string Workbench::whole_url(const lock::Package& package) const {
  if (!contains(package.location, "***")) return package.location;
  if (manifest_ != nullptr) {
    std::vector<manifest::DirectWish> wishes = manifest_->wishes.direct;
    for (const manifest::Target& target : manifest_->targets) {
      wishes.insert(wishes.end(), target.wishes.direct.begin(), target.wishes.direct.end());
    }
    for (const manifest::DirectWish& wish : wishes) {
      if (lock::location_of(wish) == package.location) return wish.location;
    }
  }
  if (!package.secret_url.empty()) return package.secret_url;
  throw Error(Failure::download, "its URL needs a token, which a lockfile does not hold: " + package.location)
      .with_hint("put the manifest beside the lockfile, or install from a pack");
}

Workbench::Located Workbench::locate_all(const std::vector<lock::Package>& packages, Platform platform) {
  for (const lock::Package& package : packages) {
    if (package.is_python() && package.location.empty()) catalog_.index(package.index()).prefetch(package.name);
  }
  Located located;
  for (const lock::Package& package : packages) {
    if (package.kind == lock::Kind::path) continue;
    try {
      std::string url = package.location.empty() ? locate(package, platform) : whole_url(package);
      located.artifacts.push_back({package.file, package.source, std::move(url), package.sha256, package.size,
                                   sources_.has_fallback(package.source)});
    } catch (const Error& error) {
      const bool is_lacking = error.cause() == fetch::cause_not_found;
      located.lacking = resolve::source_error(is_lacking ? error : error.within(package.file), package.source);
      if (!is_lacking || !sources_.has_fallback(package.source)) throw Error(*located.lacking);
    }
  }
  return located;
}

bool Workbench::fail_over(const Error& error) {
  if (error.failure() != Failure::download || !sources_.fail_over(error.source())) return false;
  reporter_.warn(fmt::format("{}; trying {}", error.what(), fetch::redacted(sources_.url(error.source()))));
  return true;
}

void Workbench::fetch_missing(const lock::Target& target) {
  // These first: a file that the user lacks should not wait for gigabytes.
  for (const lock::Package& package : missing(target)) {
    const bool is_local = !package.location.empty() && !contains(package.location, "://");
    if (is_local || package.kind == lock::Kind::git) places_.restore(package);
  }
  while (true) {
    try {
      return fetch_from_present_addresses(target);
    } catch (const Error& error) {
      if (!fail_over(error)) throw;
    }
  }
}

void Workbench::fetch_from_present_addresses(const lock::Target& target) {
  const Platform platform = target.host.platform;
  const Located located = locate_all(missing(target), platform);
  try {
    store_.fetch(located.artifacts, fetcher_, reporter_);
  } catch (const Error& error) {
    if (error.cause() != fetch::cause_not_found) throw;
    // A channel's repodata may put its files elsewhere. That is rare, and the repodata is large, so it is
    // fetched only now.
    const std::vector<lock::Package> rest = missing(target);
    bool moved = false;
    for (const lock::Package& package : rest) {
      if (!package.is_conda() || package.source != error.source()) continue;
      try {
        catalog_.channel(package.source, platform).load();
      } catch (const Error& other) {
        throw other.failure() == Failure::download ? error : other;
      }
      const std::string url = locate(package, platform);
      moved = moved || std::none_of(located.artifacts.begin(), located.artifacts.end(),
                                    [&](const store::Artifact& tried) { return tried.url == url; });
    }
    if (!moved) throw;
    store_.fetch(locate_all(rest, platform).artifacts, fetcher_, reporter_);
  }
  if (located.lacking) throw Error(*located.lacking);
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
      describe_source(build::read_source(entry), entry.paths(), inspection);
    }
  } catch (const Error& error) {
    throw error.within(file);
  }
  return inspection;
}

std::string Workbench::backend_answer(const std::string& question, const lock::Package& sdist,
                                      const lock::Target& target, const std::function<std::string()>& ask) {
  const std::string key = question + " " + build::build_key(sdist, target).hex();
  // A folder's version may follow from its history, which the key does not cover.
  const bool may_differ = sdist.kind == lock::Kind::path && question == "metadata";
  if (auto answer = may_differ ? std::nullopt : cache_.recall(key)) return std::move(*answer);
  lock::Target needed = target;
  needed.host.platform = os::platform();
  needed.packages.insert(needed.packages.end(), sdist.build_with.begin(), sdist.build_with.end());
  fetch_missing(needed);
  reporter_.note(fmt::format("Asking {} for its {}", sdist.file, question));
  std::string answer = ask();
  cache_.remember(key, answer);
  return answer;
}

Strings Workbench::further_build_requirements(const lock::Package& sdist, const std::vector<lock::Package>& python) {
  return parse_json(backend_answer("build requirements", sdist, {.packages = python},
                                   [&] { return to_json(builder_.further_requirements(sdist, python)); }),
                    sdist.file)
      .texts();
}

std::string Workbench::build_metadata(const lock::Package& sdist, const std::vector<lock::Package>& python) {
  return backend_answer("metadata", sdist, {.packages = python}, [&] { return builder_.metadata(sdist, python); });
}

prefix::EntryOf Workbench::prepare(const lock::Target& target) {
  fetch_missing(target);
  // A failed build should not wait for the installation.
  for (lock::Package package : target.packages) {
    if (package.kind == lock::Kind::path) package.folder = places_.path_of(package.location);
    // An editable build also leaves files in its folder, which may have been cleaned since.
    static_cast<void>(package.editable     ? builder_.build(package, target)
                      : package.is_built() ? builder_.installable(package, target)
                                           : store::Entry());
  }
  return [this, target](const lock::Package& package) { return builder_.installable(package, target); };
}

Sha256 installed_entry(const store::Store& store, const lock::Package& package, const lock::Target& target) {
  if (!package.is_built()) return package.sha256;
  return store.find_built(build::build_key(package, target)).value_or(package.entry());
}

}  // namespace gpuenv::workflow
