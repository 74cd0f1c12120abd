#include "remote_metadata.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/fetch/url.hpp"
#include "gpuenv/os/system.hpp"
#include "local_archive.hpp"
#include "registry_reader.hpp"
#include "static_info.hpp"

namespace gpuenv::distribution {
namespace {

store::Artifact artifact_of(const std::string& index, const python::IndexFile& file) {
  return {.file = file.file,
          .source = lock::IndexOrigin::of(index).source,
          .url = file.url(),
          .sha256 = file.sha256,
          .other_digest = file.other_digest};
}

}  // namespace

void RemoteMetadata::in_background(std::function<void(BackgroundReader&)> job) {
  RegistryReader(registry_).start(std::move(job));
}

const std::vector<conda::Record>& RemoteMetadata::conda_records(const std::string& channel, Platform platform,
                                                                const std::string& name) {
  return *registry_.with_failover(channel, [&] { return &registry_.loaded_channel(channel, platform).records(name); });
}

Strings RemoteMetadata::conda_names(const std::string& channel, Platform platform) {
  return registry_.with_failover(channel, [&] { return registry_.loaded_channel(channel, platform).names(); });
}

const std::vector<python::IndexFile>& RemoteMetadata::index_files(const std::string& index, const std::string& name) {
  return *registry_.with_failover(index, [&] { return &registry_.index(index).files(name); });
}

/// The resolver may have got `file` from a mirror that has failed since. This finds the same file on the present one.
const python::IndexFile& RemoteMetadata::on_current_mirror(const std::string& index, const python::IndexFile& file) {
  const std::vector<python::IndexFile>& files = registry_.index(index).files(file.parsed.project);
  const std::less<const python::IndexFile*> is_before;
  if (!is_before(&file, files.data()) && is_before(&file, files.data() + files.size())) return file;
  const auto same = std::find_if(files.rbegin(), files.rend(), [&](const python::IndexFile& other) {
    return other.file == file.file && other.sha256 == file.sha256;
  });
  if (same == files.rend()) throw CandidatesChanged{};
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
  registry::FileFacts& facts = registry_.file_facts();
  if (auto text = facts.recall_metadata(wheel)) return std::move(*text);

  std::optional<std::string> text = registry_.with_failover(index, [&] {
    try {
      return facts.wheel_metadata(on_current_mirror(index, wheel));
    } catch (const Error& error) {
      throw error.within(wheel.file);
    }
  });
  if (!text) facts.remember_metadata(wheel, text.emplace(download_and_read(index, wheel).metadata));
  return std::move(*text);
}

const StaticInfo& RemoteMetadata::read_sdist(const std::string& index, const python::IndexFile& sdist) {
  if (const auto known = sdists_.find(&sdist); known != sdists_.end()) return known->second;
  return sdists_[&sdist] = download_and_read(index, sdist);
}

bool RemoteMetadata::has_file(const std::string& source, const std::string& path) {
  return registry_.with_failover(source,
                                 [&] { return registry_.file_facts().exists(registry_.file_url(source, path)); });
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
    if (const std::uint64_t size = registry_.file_facts().size(artifact.url, *artifact.sha256); size > 0) {
      return {*artifact.sha256, size};
    }
  }
  return download(artifact);
}

FileHash RemoteMetadata::hash(const std::string& index, const python::IndexFile& file) {
  return registry_.with_failover(index, [&] { return hash_at(artifact_of(index, on_current_mirror(index, file))); });
}

void RemoteMetadata::download_together(const std::string& index, const std::vector<ListedFile>& files) {
  std::vector<store::Artifact> artifacts;
  for (const ListedFile& each : files) {
    store::Artifact artifact = artifact_of(index, on_current_mirror(index, *each.file));
    if (!downloaded_.contains(artifact.url)) artifacts.push_back(std::move(artifact));
  }
  const std::vector<Sha256> digests = store_.fetch(artifacts, cache_.fetcher(), reporter_);
  for (std::size_t i = 0; i < artifacts.size(); ++i) {
    downloaded_[artifacts[i].url] = {digests[i], store_.open(digests[i]).size};
  }
}

void RemoteMetadata::prepare_hashes(const std::vector<ListedFile>& files) {
  std::map<std::string, std::vector<ListedFile>> unhashed;
  for (const ListedFile& each : files) {
    if (each.file->sha256) {
      in_background([each](BackgroundReader& reader) { reader.find_size(each.index, *each.file); });
    } else {
      unhashed[each.index].push_back(each);
    }
  }
  for (const auto& group : unhashed) {
    registry_.with_failover(group.first, [&] {
      download_together(group.first, group.second);
      return true;
    });
  }
}

FileHash RemoteMetadata::hash(const lock::Package& package, Platform platform, const std::optional<Sha256>& listed,
                              const std::optional<Digest>& other) {
  return registry_.with_failover(package.source(), [&] {
    return hash_at({.file = package.file,
                    .source = package.source(),
                    .url = downloader_.locate(package, platform),
                    .sha256 = listed,
                    .other_digest = other});
  });
}

DirectPackage RemoteMetadata::fetch_direct(const manifest::DirectRequirement& requested, const lock::Package* pin,
                                           std::optional<std::int64_t> as_of) {
  DirectPackage found = direct_.fetch(requested, pin, as_of);
  cache_.fetcher().report_warnings(reporter_);
  return found;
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
