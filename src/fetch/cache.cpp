#include "gpuenv/fetch/cache.hpp"

#include <fmt/core.h>

#include <array>

#include "gpuenv/fetch/url.hpp"
#include "gpuenv/os/files.hpp"

namespace gpuenv::fetch {
namespace {

constexpr std::array<const char*, 3> kept_headers{"content-type", "etag", "last-modified"};

/// Writes one line each for the status, the URL and the kept headers, and then the body.
///
/// The cache must hold no secret. A URL with a secret is left out if it is the one that was requested, since the next
/// request supplies it again. Any other secret is masked, which spoils the copy's links. Such a copy is stored without
/// its ETag and date, so that the server cannot confirm it and it is used only offline.
std::string serialize(const Response& response, const Url& requested_url) {
  const std::string url = response.url.without_credentials().str();
  const bool is_implied = masked(url) != url && url == requested_url.without_credentials().str();
  const std::string body = censored_page(response.body);
  const bool is_whole = body == response.body && (is_implied || masked(url) == url);
  std::string text = fmt::format("{}\n{}\n", response.status, is_implied ? "" : masked(url));
  for (const std::string name : kept_headers) {
    text += (is_whole || name == "content-type" ? response.header(name) : "") + "\n";
  }
  return text + body;
}

std::string page_key(const Url& url) {
  return "page " + url.without_credentials().str();
}

Response deserialize(std::string text, const Url& requested_url) {
  std::string_view rest = text;
  const auto next_line = [&] {
    const auto [line, after] = cut(rest, "\n");
    rest = after;
    return std::string(line);
  };
  Response response;
  response.status = static_cast<int>(parse_unsigned(next_line()).value_or(0));
  const std::string url = next_line();
  response.url = url.empty() ? requested_url : requested_url.join(Url(url));
  for (const char* name : kept_headers) response.headers[name] = next_line();
  // An earlier release stored secrets. Dropping these two headers makes the next response replace such an entry.
  if (masked(url) != url) response.headers["etag"] = response.headers["last-modified"] = "";
  text.erase(0, text.size() - rest.size());
  response.body = std::move(text);
  return response;
}

}  // namespace

Pending Cache::page(const Url& url, const std::string& accept) {
  return page(Request{url, accept.empty() ? Strings() : Strings{"Accept: " + accept}});
}

Pending Cache::page(Request request) {
  const Url& url = request.url;
  if (url.local_path()) return fetcher_.get(request);

  const std::string key = page_key(url);
  std::shared_ptr<Response> stored;
  if (auto copy = stored_page(url)) {
    stored = std::make_shared<Response>(std::move(*copy));
    if (fetcher_.offline()) return [stored] { return std::move(*stored); };
    if (stored->ok() && !stored->validator().empty()) request.headers.push_back(stored->validator());
  }
  return [this, key, url, stored, pending = fetcher_.get(request)] {
    Response response = pending();
    if (response.status == 304 && stored) return std::move(*stored);
    if (!response.ok() && response.status != 404) return response;
    // A server that cannot confirm a copy sends the same page each time, and reading it costs less than replacing it.
    if (const std::string text = serialize(response, url); !stored || recall(key) != text) remember(key, text);
    return response;
  };
}

std::optional<Response> Cache::stored_page(const Url& url) const {
  auto text = recall(page_key(url));
  return text ? std::optional(deserialize(std::move(*text), url)) : std::nullopt;
}

void Cache::forget_page(const Url& url) const {
  std::error_code ignored;
  fs::remove(directory_ / Sha256::of(page_key(url)).hex(), ignored);
}

// An entry begins with its length, so that one which a power failure has cut short counts as missing.
std::optional<std::string> Cache::recall(const std::string& key) const {
  auto text = os::try_read_file(directory_ / Sha256::of(key).hex());
  if (!text) return std::nullopt;
  const auto [length, content] = cut(*text, "\n");
  if (parse_unsigned(length) != content.size()) return std::nullopt;
  text->erase(0, length.size() + 1);
  return text;
}

void Cache::remember(const std::string& key, std::string_view text) const {
  try {
    os::replace_file(directory_ / Sha256::of(key).hex(), fmt::format("{}\n{}", text.size(), text),
                     os::Durability::cache);
  } catch (const std::exception&) {
    return;  // The next run works it out again.
  }
}

}  // namespace gpuenv::fetch
