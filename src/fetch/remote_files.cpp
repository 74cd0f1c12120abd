#include "gpuenv/fetch/remote_files.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gpuenv::fetch {
namespace {

/// A server that ignores a range may send a file of up to this size, which takes no longer than asking again.
constexpr std::uint64_t small_file = 1U << 20U;

/// Returns the size of the whole file that a response is about, or 0.
std::uint64_t size_in(const Response& response) {
  return response.ok() && !response.is_html() ? response.file_size().value_or(0) : 0;
}

/// Returns the offset in the file at which the body begins.
std::uint64_t start_of(const Response& response) {
  return response.status == 206 ? response.range_start().value_or(0) : 0;
}

}  // namespace

std::size_t RemoteFile::read(std::uint64_t offset, std::span<char> buffer) {
  if (offset >= size_) return 0;
  if (!tail_.holds(offset) && !latest_.holds(offset)) {
    constexpr std::uint64_t read_ahead = 64U << 10U;
    const std::uint64_t end = std::min(tail_.start, offset + std::max<std::uint64_t>(buffer.size(), read_ahead));
    Response response = fetcher_.get({.url = url_, .range = fmt::format("{}-{}", offset, end - 1)})();
    if (response.status != 206) throw response.as_error();
    latest_ = {start_of(response), std::move(response.body)};
    if (!latest_.holds(offset)) {
      throw Error(Failure::download, redacted(url_) + " answered with another range than was asked for");
    }
  }
  const Window& window = tail_.holds(offset) ? tail_ : latest_;
  return window.bytes.copy(buffer.data(), buffer.size(), offset - window.start);
}

bool RemoteFiles::has_refused(const Url& url, const char* what) {
  const std::lock_guard lock(mutex_);
  return refusals_.contains(url.server().str() + what);
}

void RemoteFiles::note_refusal(const Url& url, const char* what) {
  const std::lock_guard lock(mutex_);
  refusals_.insert(url.server().str() + what);
}

Response RemoteFiles::get_range(const Url& url, std::string range) {
  return fetcher_.get({.url = url, .range = std::move(range), .whole_up_to = small_file, .is_optional = true})();
}

Response RemoteFiles::head(const Url& url) {
  if (!has_refused(url, "HEAD")) {
    Response response = fetcher_.get({.url = url, .headers_only = true, .is_optional = true})();
    if (size_in(response) > 0 || response.status == 404 || url.local_path()) return response;
  }
  Response response = fetcher_.get({.url = url, .range = "0-0", .is_optional = true})();
  if (response.ok()) note_refusal(url, "HEAD");
  return response;
}

std::uint64_t RemoteFiles::size_of(const Url& url) {
  return size_in(head(url));
}

/// Returns nullopt unless the body reaches the end of the file. Some servers read the range "-100" as "0-100".
std::optional<RemoteFile> RemoteFiles::with_tail(Response response) {
  const std::uint64_t size = size_in(response);
  if (size == 0 || response.body.empty() || response.body.size() > size ||
      start_of(response) != size - response.body.size()) {
    return std::nullopt;
  }
  return RemoteFile(fetcher_, response.url, size, std::move(response.body));
}

std::optional<RemoteFile> RemoteFiles::open(const Url& url, std::optional<std::uint64_t> size,
                                            std::uint64_t tail_size) {
  const auto plain_tail = [&](std::uint64_t of) { return fmt::format("{}-{}", of - std::min(of, tail_size), of - 1); };
  if (size.value_or(0) > 0) {
    Response response = get_range(url, plain_tail(size.value_or(0)));
    if (response.status == 200) return with_tail(std::move(response));
    if (auto file = with_tail(std::move(response))) return file;
  } else if (!has_refused(url, "suffix")) {
    if (auto file = with_tail(get_range(url, fmt::format("-{}", tail_size)))) return file;
  }
  Response first_byte = get_range(url, "0-0");
  const std::uint64_t found = size_in(first_byte);
  // Some servers refuse a suffix only if it is longer than the file.
  if (found > tail_size) note_refusal(url, "suffix");
  if (first_byte.status != 206 || found == 0) return with_tail(std::move(first_byte));
  return with_tail(get_range(first_byte.url, plain_tail(found)));
}

}  // namespace gpuenv::fetch
