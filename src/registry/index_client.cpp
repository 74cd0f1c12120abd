#include "gpuenv/registry/index_client.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/archive/zip_directory.hpp"
#include "gpuenv/os/files.hpp"

namespace gpuenv::registry {
namespace {

constexpr const char* accepted_types =
    "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.1";

/// Makes the page that a web server would give for a package in a directory of files.
fetch::Response directory_page(const fs::path& root, const std::string& package) {
  if (!fs::is_directory(root)) throw Error(Failure::download, "the directory " + root.string() + " does not exist");
  std::error_code unreadable;  // If the directory is unreadable, reading the page reports that.
  const fs::path directory = fs::is_directory(root / package, unreadable) ? root / package : root;
  fetch::Response page{.status = 200, .url = fetch::Url::of_file(directory / "index.html")};
  if (auto html = os::read_if_present(directory / "index.html")) {
    page.body = std::move(*html);
    return page;
  }
  for (const fs::path& file : os::list_directory(directory)) {
    page.body += fmt::format("<a href=\"{}\">", fetch::percent_encode(file.filename().string()));
  }
  return page;
}

/// Reads a remote file through range requests. It keeps the file's tail and the latest response.
class RemoteFile {
 public:
  RemoteFile(fetch::Fetcher& fetcher, fetch::Url url) : fetcher_(fetcher), url_(std::move(url)) {}

  /// Fetches the file's tail. Returns false if the server does not honour ranges.
  bool open() {
    fetch::Response response = fetcher_.get({.url = url_, .range = fmt::format("-{}", archive::zip_tail_size)})();
    const auto size = parse_unsigned(cut(response.header("content-range"), "/").second);
    if (response.status != 206 || !size || response.body.size() > *size) return false;
    size_ = *size;
    tail_ = {size_ - response.body.size(), std::move(response.body)};
    return true;
  }

  archive::Source source() {
    return {[this](std::uint64_t offset, std::span<char> buffer) { return read(offset, buffer); },
            [this] { return size_; }};
  }

 private:
  struct Window {
    std::uint64_t start = 0;
    std::string bytes;
    [[nodiscard]] bool holds(std::uint64_t offset) const { return offset >= start && offset - start < bytes.size(); }
  };

  std::size_t read(std::uint64_t offset, std::span<char> buffer) {
    if (offset >= size_) return 0;
    if (!tail_.holds(offset) && !latest_.holds(offset)) {
      constexpr std::uint64_t read_ahead = 64U << 10U;
      const std::uint64_t end = std::min(tail_.start, offset + std::max<std::uint64_t>(buffer.size(), read_ahead));
      fetch::Response response = fetcher_.get({.url = url_, .range = fmt::format("{}-{}", offset, end - 1)})();
      if (response.status != 206) throw response.as_error();
      latest_ = {offset, std::move(response.body)};
    }
    const Window& window = tail_.holds(offset) ? tail_ : latest_;
    return window.bytes.copy(buffer.data(), buffer.size(), offset - window.start);
  }

  fetch::Fetcher& fetcher_;
  fetch::Url url_;
  std::uint64_t size_ = 0;
  Window tail_;
  Window latest_;
};

std::string metadata_in(const archive::Source& wheel, const std::string& package) {
  const std::vector<archive::ZipEntry> entries = archive::read_zip_directory(wheel);
  Strings names;
  for (const archive::ZipEntry& entry : entries) names.push_back(entry.name);
  const auto position =
      std::find(names.begin(), names.end(), python::find_dist_info(names, package) + "/METADATA") - names.begin();
  return archive::read_zip_member(wheel, entries.at(static_cast<std::size_t>(position)));
}

}  // namespace

fetch::Url IndexClient::page_url(const std::string& package) const {
  return python::is_page_of_links(url_) ? url_.without_fragment() : url_ / package / "";
}

fetch::Pending IndexClient::request_page(const std::string& package) const {
  if (const auto path = url_.local_path(); path && options_.is_optional && !fs::exists(*path)) {
    return [] { return fetch::Response{.status = 404}; };
  }
  if (python::is_page_of_links(url_)) return cache_.page(page_url(package));
  if (const auto directory = url_.local_path()) {
    return [root = *directory, package] {
      try {
        return directory_page(root, package);
      } catch (const Error& error) {
        throw error.as(Failure::download);
      }
    };
  }
  return cache_.page(page_url(package), accepted_types);
}

void IndexClient::prefetch(const std::string& package) {
  if (!files_.contains(package) && !requested_.contains(package)) requested_[package] = request_page(package);
}

const std::vector<python::IndexFile>& IndexClient::files(const std::string& package) {
  if (const auto known = files_.find(package); known != files_.end()) return known->second;
  prefetch(package);
  const fetch::Response page = requested_.extract(package).mapped()();
  const bool is_absent = page.status == 404 || (page.status == 403 && options_.denies_what_it_lacks);
  if (is_absent && (options_.is_optional || !python::is_page_of_links(url_))) return files_[package];
  if (!page.ok()) throw page.as_error();
  try {
    return files_.emplace(package, python::parse_index_page(page, package)).first->second;
  } catch (const Error&) {
    cache_.forget_page(page_url(package));
    throw;
  }
}

std::optional<std::string> IndexClient::wheel_metadata(const python::IndexFile& wheel) {
  if (const auto path = wheel.url().local_path()) {
    return metadata_in(archive::Source::of(os::File::open(*path)), wheel.parsed.project);
  }
  auto text = read_sidecar(wheel);
  return text ? text : read_by_ranges(wheel);
}

// A missing or wrong file is not an error here, because mirrors advertise metadata files that they lack, and indexes
// have published wrong checksums for them.
std::optional<std::string> IndexClient::read_sidecar(const python::IndexFile& wheel) const {
  if (!wheel.has_sidecar) return std::nullopt;
  fetch::Response response = cache_.fetcher().get({wheel.url().with_suffix(".metadata")})();
  if (!response.ok() || (wheel.sidecar_sha256 && Sha256::of(response.body) != *wheel.sidecar_sha256)) {
    return std::nullopt;
  }
  if (python::normalize_name(python::Metadata::parse(response.body).name) != wheel.parsed.project) return std::nullopt;
  return std::move(response.body);
}

std::optional<std::string> IndexClient::read_by_ranges(const python::IndexFile& wheel) {
  RemoteFile file(cache_.fetcher(), wheel.url());
  serves_ranges_ = serves_ranges_ && file.open();
  if (!serves_ranges_) return std::nullopt;
  return metadata_in(file.source(), wheel.parsed.project);
}

}  // namespace gpuenv::registry
