// An HTTP request and its response. A file URL is answered in the same terms.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "gpuenv/base/error.hpp"
#include "gpuenv/base/text.hpp"
#include "gpuenv/fetch/url.hpp"

namespace gpuenv::fetch {

struct Request {
  Url url;
  Strings headers;
  /// The range is "first-last", "first-" or "-count". If the server ignores it, the response has status 200, and it
  /// has a body only if the file is no larger than `whole_up_to`.
  std::string range;
  bool headers_only = false;
  std::uint64_t size_limit = 256'000'000;  // This bounds a body that is kept in memory.
  std::uint64_t whole_up_to = 0;
  /// Not all servers understand this request, and the caller has another way. Status 500 is then an answer, and not a
  /// reason to try again.
  bool is_optional = false;
  /// If this is set, it gets the body piece by piece on the fetcher's thread, and the response has none. A retry begins
  /// again with a first piece. What it throws ends the request.
  std::function<void(std::string_view piece, bool is_first)> sink;
  /// The request shares its connection with no other, as it might under HTTP/2.
  bool has_own_connection = false;
};

struct Response {
  int status = 0;
  Url url;                                     // This is the URL after redirects.
  std::map<std::string, std::string> headers;  // The names are in lower case.
  std::string body;                            // Only a successful response has a body.
  // This is false when only the closing of the connection marked the end of the body.
  bool is_delimited = true;
  std::string proxy;  // This describes the proxy that the request went through, if any.
  Strings route;      // These describe all settings that were used to reach the server.

  [[nodiscard]] bool ok() const { return status >= 200 && status < 300; }
  /// Returns a header by its name in lower case, or an empty string when it is missing.
  [[nodiscard]] std::string header(const std::string& name) const;
  [[nodiscard]] bool is_html() const { return contains(header("content-type"), "html"); }
  /// Returns the offset at which Content-Range says that the body begins.
  [[nodiscard]] std::optional<std::uint64_t> range_start() const;
  /// Returns the size of the whole file, from Content-Range or else from Content-Length.
  [[nodiscard]] std::optional<std::uint64_t> file_size() const;
  /// Returns the request header that asks whether this response is still current. It is empty if the server sent
  /// neither an ETag nor a date.
  [[nodiscard]] std::string validator() const;
  /// Returns a Failure::download that names the URL and the status.
  [[nodiscard]] Error as_error() const;
};

/// Returns the Failure::download for a web page that came in place of the file at `url`.
Error web_page_error(const Url& url);

/// A function that waits for a response, and may be called once. A response may have any HTTP status that is not worth
/// a retry. If none comes, the function throws Failure::download.
using Pending = std::function<Response()>;

}  // namespace gpuenv::fetch
