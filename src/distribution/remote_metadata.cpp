#include "remote_metadata.hpp"

#include <fmt/core.h>

#include "gpuenv/fetch/url.hpp"
#include "gpuenv/os/system.hpp"
#include "local_archive.hpp"
#include "static_info.hpp"

namespace gpuenv::distribution {
namespace {

store::Artifact artifact_of(const std::string& index, const python::IndexFile& file) {
  return {file.file, lock::IndexOrigin::of(index).source, file.url(), file.sha256};
}

/// Asks for a file's size with a HEAD request. Returns 0 when the server does not say.
std::uint64_t ask_size(const fetch::Cache& cache, const fetch::Url& url, const Sha256& sha256) {
  const std::string key = "size " + sha256.hex();
  if (const auto known = cache.recall(key)) return parse_unsigned(*known).value_or(0);
  const fetch::Response response = cache.fetcher().get({.url = url, .headers_only = true})();
  const bool is_the_file = response.ok() && !contains(response.header("content-type"), "html");
  const std::uint64_t size = is_the_file ? parse_unsigned(response.header("content-length")).value_or(0) : 0;
  if (size > 0) cache.remember(key, std::to_string(size));
  return size;
}

}  // namespace

const std::vector<conda::Record>& RemoteMetadata::conda_records(const std::string& channel, Platform platform,
                                                                const std::string& name) {
  return *registry_.with_failover(channel, [&] { return &registry_.channel(channel, platform).records(name); });
}

Strings RemoteMetadata::conda_names(const std::string& channel, Platform platform) {
  return registry_.with_failover(channel, [&] { return registry_.channel(channel, platform).names(); });
}

void RemoteMetadata::prefetch(const std::string& index, const std::string& name) {
  registry_.index(index).prefetch(name);
}

const std::vector<python::IndexFile>& RemoteMetadata::index_files(const std::string& index, const std::string& name) {
  return *registry_.with_failover(index, [&] { return &registry_.index(index).files(name); });
}

/// The resolver may have got `file` from a mirror that has failed since. This finds the same file on the present one.
const python::IndexFile& RemoteMetadata::on_current_mirror(const std::string& index, const python::IndexFile& file) {
  const python::IndexFile* same = nullptr;
  for (const python::IndexFile& other : registry_.index(index).files(file.parsed.project)) {
    if (&other == &file) return other;
    if (other.file == file.file && other.sha256 == file.sha256) same = &other;
  }
  if (same == nullptr) throw CandidatesChanged{};
  return *same;
}

FileHash RemoteMetadata::download(const store::Artifact& artifact) {
  if (const auto known = downloaded_.find(artifact.url); known != downloaded_.end()) return known->second;
  const bool is_stored = artifact.sha256 && store_.contains(*artifact.sha256);
  const Sha256 sha256 = is_stored ? *artifact.sha256 : store_.fetch({artifact}, cache_.fetcher(), reporter_).front();
  return downloaded_[artifact.url] = {sha256, store_.open(sha256).size};
}

store::Entry RemoteMetadata::unpacked(const std::string& index, const python::IndexFile& file) {
  const FileHash hash =
      registry_.with_failover(index, [&] { return download(artifact_of(index, on_current_mirror(index, file))); });
  return store_.open(hash.sha256);
}

StaticInfo RemoteMetadata::download_and_read(const std::string& index, const python::IndexFile& file) {
  return read_static_info(unpacked(index, file), file.file);
}

std::string RemoteMetadata::wheel_metadata(const std::string& index, const python::IndexFile& wheel) {
  const std::string key =
      "metadata " + (wheel.sha256 ? wheel.sha256->hex() : fetch::masked(wheel.url().without_credentials().str()));
  // A local file without a listed hash may be replaced at any time.
  const bool is_cacheable = wheel.sha256 || !wheel.url().local_path();
  if (auto text = is_cacheable ? cache_.recall(key) : std::nullopt) return std::move(*text);

  std::optional<std::string> text = registry_.with_failover(index, [&] {
    try {
      return registry_.index(index).wheel_metadata(on_current_mirror(index, wheel));
    } catch (const Error& error) {
      throw error.within(wheel.file);
    }
  });
  if (!text) text = download_and_read(index, wheel).metadata;
  if (is_cacheable) cache_.remember(key, *text);
  return std::move(*text);
}

const StaticInfo& RemoteMetadata::read_sdist(const std::string& index, const python::IndexFile& sdist) {
  if (const auto known = sdists_.find(&sdist); known != sdists_.end()) return known->second;
  return sdists_[&sdist] = download_and_read(index, sdist);
}

bool RemoteMetadata::has_file(const std::string& source, const std::string& path) {
  return registry_.with_failover(source, [&] { return registry_.has_file(source, path); });
}

std::optional<nvidia::RedistFile> RemoteMetadata::redist_file(const std::string& source, const std::string& manifest,
                                                              const std::string& name, Platform platform,
                                                              const NumericVersion& cuda) {
  return registry_.with_failover(source, [&] {
    try {
      return nvidia::find_file(registry_.document(source, manifest), name, platform, cuda);
    } catch (const Error& error) {
      // A malformed document is the server's fault, and not the user's.
      throw error.location().file.empty() ? error : error.as(Failure::download);
    }
  });
}

FileHash RemoteMetadata::hash_at(const store::Artifact& artifact) {
  if (artifact.sha256 && !downloaded_.contains(artifact.url)) {
    if (const std::uint64_t size = ask_size(cache_, artifact.url, *artifact.sha256); size > 0) {
      return {*artifact.sha256, size};
    }
  }
  return download(artifact);
}

FileHash RemoteMetadata::hash(const std::string& index, const python::IndexFile& file) {
  return registry_.with_failover(index, [&] { return hash_at(artifact_of(index, on_current_mirror(index, file))); });
}

FileHash RemoteMetadata::hash(const lock::Package& package, Platform platform, const std::optional<Sha256>& listed) {
  return registry_.with_failover(package.source(), [&] {
    return hash_at({package.file, package.source(), downloader_.locate(package, platform), listed});
  });
}

DirectPackage RemoteMetadata::fetch_direct(const manifest::DirectRequirement& requested, const lock::Package* pin,
                                           std::optional<std::int64_t> as_of) {
  return direct_.fetch(requested, pin, as_of);
}

LocalArchive RemoteMetadata::read_local_archive(const std::string& component, const std::string& path,
                                                const lock::Package* pin) {
  return identify_archive(store_, component, path, direct_.path_of(path), pin);
}

nvidia::TargetHost RemoteMetadata::build_host() const {
  return {os::platform(), os::glibc_version()};
}

/// Returns a build backend's answer from the cache, or else downloads what the build needs and calls `ask`.
std::string RemoteMetadata::ask_backend(const std::string& question, const lock::Package& package,
                                        const lock::Target& environment, const std::function<std::string()>& ask) {
  const std::string key = question + " " + build::build_key(package, environment).hex();
  // A directory's version may follow from its git history, which the key does not cover.
  const bool may_differ = package.kind() == lock::Kind::path && question == "metadata";
  if (auto answer = may_differ ? std::nullopt : cache_.recall(key)) return std::move(*answer);

  lock::Target needed = environment;
  needed.host.platform = os::platform();
  needed.packages.insert(needed.packages.end(), package.build.with.begin(), package.build.with.end());
  downloader_.fetch_missing(needed);
  reporter_.note(fmt::format("Asking {} for its {}", package.file, question));
  std::string answer = ask();
  cache_.remember(key, answer);
  return answer;
}

Strings RemoteMetadata::further_build_requirements(const lock::Package& package, const lock::Target& environment) {
  const auto ask = [&] { return to_json(builder_.further_requirements(package, environment.packages)); };
  return parse_json(ask_backend("build requirements", package, environment, ask), package.file).texts();
}

std::string RemoteMetadata::build_metadata(const lock::Package& package, const lock::Target& environment) {
  return ask_backend("metadata", package, environment, [&] { return builder_.metadata(package, environment); });
}

}  // namespace gpuenv::distribution
