#include "gpuenv/fetch/request.hpp"

#include <fmt/core.h>

#include "connection_errors.hpp"

namespace gpuenv::fetch {

std::string Response::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

std::optional<std::uint64_t> Response::range_start() const {
  const std::string range = header("content-range");
  return parse_unsigned(cut(cut(range, " ").second, "-").first);
}

std::optional<std::uint64_t> Response::file_size() const {
  const std::string range = header("content-range");
  return status == 206 ? parse_unsigned(cut(range, "/").second) : parse_unsigned(header("content-length"));
}

std::string Response::validator() const {
  if (const std::string tag = header("etag"); !tag.empty()) return "If-None-Match: " + tag;
  const std::string date = header("last-modified");
  return date.empty() ? "" : "If-Modified-Since: " + date;
}

Error Response::as_error() const {
  const std::string where = redacted(url);
  if (status == 404 || status == 410) {
    return Error(Failure::download, where + " does not exist").with_cause(Cause::not_found);
  }
  if (status == 407) return proxy_refusal(where, proxy, status);
  const char* const advice = url.has_credentials()
                                 ? "the server refused the user name and password that were sent; they come from the "
                                   "source's URL or from variables, and 'gpuenv config' shows where the URL is set"
                                 : "if this source needs credentials, put them in ~/.netrc, or in "
                                   "GPUENV_USERNAME_<SOURCE> and GPUENV_PASSWORD_<SOURCE>";
  return Error(Failure::download, fmt::format("{} answered with HTTP status {}", where, status))
      .with_hint(status == 401 || status == 403 ? advice : "")
      .with_hint(status == 400 && url.server().scheme == "https" ? client_certificate_hint : "")  // So answers nginx.
      .with_hint(proxy_hint(proxy));
}

Error web_page_error(const Url& url) {
  return Error(Failure::download, redacted(url) + " answered with a web page instead of the file")
      .with_cause(Cause::web_page)
      .with_hint("a proxy or a network's login page may be in the way");
}

}  // namespace gpuenv::fetch
