#include "attempt.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/fetch/url.hpp"

namespace gpuenv::fetch {
namespace {

constexpr long connect_seconds = 20;
constexpr long buffer_bytes = 512L * 1024;
constexpr curl_off_t longest_retry_after = 30;

bool is_transient(CURLcode code) {
  switch (code) {
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_GOT_NOTHING:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_PARTIAL_FILE:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
      return true;
    default:
      return false;
  }
}

const char* summary_of(CURLcode transient) {
  if (transient == CURLE_COULDNT_RESOLVE_PROXY || transient == CURLE_COULDNT_RESOLVE_HOST) return "a failed DNS lookup";
  if (transient == CURLE_COULDNT_CONNECT || transient == CURLE_SSL_CONNECT_ERROR) return "a failure to connect";
  return transient == CURLE_OPERATION_TIMEDOUT ? "a timeout" : "a broken connection";
}

bool is_transient(int status) {
  return status == 408 || status == 429 || (status >= 500 && status != 501);
}

}  // namespace

Attempt::Attempt(Transfer& transfer, Request request, const FetchOptions& options)
    : transfer_(transfer), request_(std::move(request)) {
  if (options.offline && !request_.url.local_path()) {
    throw Error(Failure::download, redacted(request_.url) + " is needed, but --offline forbids the network");
  }
  if (!handle_) throw Error(Failure::other, "libcurl cannot start a transfer");
  for (const std::string& header : request_.headers) {
    headers_.reset(curl().slist_append(headers_.release(), header.c_str()));
  }

  CURL* easy = handle();
  curl().easy_setopt(easy, CURLOPT_URL, request_.url.str().c_str());
  curl().easy_setopt(easy, CURLOPT_HTTPHEADER, headers_.get());
  curl().easy_setopt(easy, CURLOPT_USERAGENT, "gpuenv/" GPUENV_VERSION);
  curl().easy_setopt(easy, CURLOPT_FOLLOWLOCATION, 1L);
  curl().easy_setopt(easy, CURLOPT_MAXREDIRS, 10L);
  const bool is_secure = lower(request_.url.scheme()) == "https";  // A redirect must not leave HTTPS.
#if LIBCURL_VERSION_NUM >= 0x075500
  curl().easy_setopt(easy, CURLOPT_REDIR_PROTOCOLS_STR, is_secure ? "https" : "http,https");
#else
  curl().easy_setopt(easy, CURLOPT_REDIR_PROTOCOLS,
                     static_cast<long>(CURLPROTO_HTTPS | (is_secure ? 0 : CURLPROTO_HTTP)));
#endif
  curl().easy_setopt(easy, CURLOPT_NETRC, static_cast<long>(CURL_NETRC_OPTIONAL));
  curl().easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
  curl().easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, connect_seconds);
  curl().easy_setopt(easy, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl().easy_setopt(easy, CURLOPT_LOW_SPEED_TIME, static_cast<long>(options.stall_limit.count()));
  curl().easy_setopt(easy, CURLOPT_BUFFERSIZE, buffer_bytes);
  curl().easy_setopt(easy, CURLOPT_ERRORBUFFER, message_.data());
  curl().easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
  curl().easy_setopt(easy, CURLOPT_HEADERDATA, this);
  curl().easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
  curl().easy_setopt(easy, CURLOPT_WRITEDATA, this);
  if (!options.ca_bundle.empty()) curl().easy_setopt(easy, CURLOPT_CAINFO, options.ca_bundle.c_str());
  if (!options.ca_directory.empty()) curl().easy_setopt(easy, CURLOPT_CAPATH, options.ca_directory.c_str());
  if (!options.netrc.empty()) curl().easy_setopt(easy, CURLOPT_NETRC_FILE, options.netrc.c_str());
  if (transfer.compressible()) curl().easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "");
  if (request_.headers_only) curl().easy_setopt(easy, CURLOPT_NOBODY, 1L);
  if (!request_.range.empty()) curl().easy_setopt(easy, CURLOPT_RANGE, request_.range.c_str());
}

std::size_t Attempt::on_header(char* data, std::size_t size, std::size_t count, void* self) {
  Response& response = static_cast<Attempt*>(self)->response_;
  auto& headers = response.headers;
  const std::string_view line(data, size * count);
  if (line.starts_with("HTTP/")) {
    headers.clear();  // The headers so far were those of a redirect.
    response.is_delimited = !line.starts_with("HTTP/1");
  }
  if (const auto [name, value] = cut(line, ":"); !value.empty()) headers[lower(name)] = trim(value);
  if (headers.contains("content-length") || headers.contains("transfer-encoding")) response.is_delimited = true;
  return line.size();
}

std::size_t Attempt::on_body(char* data, std::size_t size, std::size_t count, void* self) {
  Attempt& attempt = *static_cast<Attempt*>(self);
  try {
    attempt.note_status();
    // The body of a failed request is read only so that the connection can be reused. It may have no end, so that is
    // bounded.
    attempt.declined_ = !attempt.response_.ok() ? (attempt.ignored_ += size * count) > buffer_bytes
                                                : !attempt.transfer_.receive(attempt.response_, {data, size * count});
  } catch (const Error& error) {
    if (error.cause() == Cause::web_page) attempt.retryable_failure_ = error;
    attempt.failure_ = std::current_exception();
  } catch (...) {
    attempt.failure_ = std::current_exception();
  }
  return attempt.declined_ || attempt.failure_ ? 0 : size * count;
}

void Attempt::note_status() {
  long status = 0;
  curl().easy_getinfo(handle(), CURLINFO_RESPONSE_CODE, &status);
  // A file URL has no status, so it gets the one that a server would have sent.
  response_.status = status != 0 ? static_cast<int>(status) : request_.range.empty() ? 200 : 206;
}

std::optional<Attempt::RetryableError> Attempt::conclude(CURLcode code) {
  if (retryable_failure_) return RetryableError{*retryable_failure_, {}, "a web page"};
  if (failure_) std::rethrow_exception(failure_);
  note_status();
  response_.url = request_.url;
  if (code == CURLE_FILE_COULDNT_READ_FILE) {
    response_.status = 404;
  } else if (code != CURLE_OK && !declined_) {
    const char* reason = message_.front() != '\0' ? message_.data() : curl().easy_strerror(code);
    Error error(Failure::download, fmt::format("cannot fetch {}: {}", redacted(request_.url), reason));
    if (code == CURLE_PEER_FAILED_VERIFICATION) {
      throw error.with_hint("if your network has a certificate authority of its own, set SSL_CERT_FILE to its bundle");
    }
    if (!is_transient(code)) throw Error(error);
    return RetryableError{std::move(error), {}, summary_of(code)};
  }
  if (is_transient(response_.status)) {
    curl_off_t asked = 0;
    curl().easy_getinfo(handle(), CURLINFO_RETRY_AFTER, &asked);
    return RetryableError{response_.as_error(),
                          std::chrono::seconds(std::clamp<curl_off_t>(asked, 0, longest_retry_after)),
                          fmt::format("HTTP {}", response_.status)};
  }
  const char* effective = nullptr;
  curl().easy_getinfo(handle(), CURLINFO_EFFECTIVE_URL, &effective);
  if (effective != nullptr && !request_.url.local_path()) {
    // Joining keeps the request's credentials only if the redirects have stayed on its host.
    response_.url = request_.url.join(Url(effective).without_credentials());
  }
  transfer_.complete(std::move(response_));
  return std::nullopt;
}

}  // namespace gpuenv::fetch
