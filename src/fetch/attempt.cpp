#include "attempt.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "connection_errors.hpp"
#include "gpuenv/os/standard_paths.hpp"
#include "gpuenv/os/system.hpp"

namespace gpuenv::fetch {
namespace {

constexpr long connect_seconds = 20;
constexpr long buffer_bytes = 512L * 1024;
constexpr int most_redirects = 10;
constexpr curl_off_t longest_retry_after = 30;

bool is_transient_status(int status) {
  return status == 408 || status == 429 || (status >= 500 && status != 501);
}

bool is_redirect(int status) {
  return (status >= 301 && status <= 303) || status == 307 || status == 308;
}

/// A libcurl that is linked in does not know where this machine's certificate authorities are.
void trust_system(CURL* easy, bool with_directory) {
  const auto set = [&](CURLoption option, const fs::path& path) {
    curl_easy_setopt(easy, option, path.empty() ? nullptr : path.c_str());
  };
  const auto& [bundle, directory] = os::system_authorities();
  set(CURLOPT_CAINFO, bundle);
  set(CURLOPT_CAPATH, with_directory ? directory : fs::path());
  set(CURLOPT_PROXY_CAINFO, bundle);
  set(CURLOPT_PROXY_CAPATH, directory);
  // Only Windows asks whether a certificate is revoked. Behind a company's proxy nobody answers, and pip does not ask.
  curl_easy_setopt(easy, CURLOPT_SSL_OPTIONS, static_cast<long>(CURLSSLOPT_NO_REVOKE));
  curl_easy_setopt(easy, CURLOPT_PROXY_SSL_OPTIONS, static_cast<long>(CURLSSLOPT_NO_REVOKE));
}

/// libcurl 7.87 and 7.88, which Debian 12 has, send a request into a proxy's tunnel that is still being opened.
bool can_multiplex_through_proxies() {
  const unsigned version = curl_version_info(CURLVERSION_NOW)->version_num;
  return version < 0x075700 || version >= 0x080000;
}

/// Tells whether OpenSSL's verdict on a certificate is only that none of the authorities has signed it.
bool is_unknown_issuer(long verdict) {
  return verdict == 2 || verdict == 7 || (verdict >= 18 && verdict <= 21);
}

}  // namespace

Attempt::Attempt(Transfer& transfer, Request request, AttemptState& state, Router& router, const FetchOptions& options)
    : transfer_(transfer),
      request_(std::move(request)),
      state_(state),
      router_(router),
      url_(state.redirected_to.value_or(request_.url)) {
  if (options.offline && !request_.url.local_path()) {
    throw Error(Failure::download, redacted(request_.url) + " is needed, but --offline forbids the network");
  }
  if (!handle_) throw Error(Failure::other, "libcurl cannot start a transfer");
  for (const std::string& header : request_.headers) {
    headers_.reset(curl_slist_append(headers_.release(), header.c_str()));
  }

  CURL* easy = handle();
  curl_easy_setopt(easy, CURLOPT_URL, url_.str().c_str());
  curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers_.get());
  curl_easy_setopt(easy, CURLOPT_USERAGENT, "gpuenv/" GPUENV_VERSION);
  curl_easy_setopt(easy, CURLOPT_NETRC, static_cast<long>(CURL_NETRC_OPTIONAL));
  curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, connect_seconds);
  curl_easy_setopt(easy, CURLOPT_LOW_SPEED_LIMIT, slowest_rate);
  curl_easy_setopt(easy, CURLOPT_LOW_SPEED_TIME, static_cast<long>(options.stall_limit.count()));
  if (transfer.kind() != Transfer::Kind::request) curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, buffer_bytes);
  curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, message_.data());
  curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
  curl_easy_setopt(easy, CURLOPT_HEADERDATA, this);
  curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
  curl_easy_setopt(easy, CURLOPT_WRITEDATA, this);
  if (!options.netrc.empty()) curl_easy_setopt(easy, CURLOPT_NETRC_FILE, options.netrc.c_str());
  if (transfer.compressible() && state.decodes) curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "");
  if (request_.headers_only) curl_easy_setopt(easy, CURLOPT_NOBODY, 1L);
  if (!request_.range.empty()) curl_easy_setopt(easy, CURLOPT_RANGE, request_.range.c_str());
  if (url_.is_http()) apply_route();
}

void Attempt::apply_route() {
  route_ = router_.route(request_.url, url_, state_.choice);
  CURL* easy = handle();
  const auto set = [&](CURLoption option, const NetworkSetting* setting) {
    curl_easy_setopt(easy, option, setting != nullptr ? setting->value.c_str() : nullptr);
  };
  // The empty texts keep libcurl from reading the variables itself, and OpenSSL from asking for a password.
  curl_easy_setopt(easy, CURLOPT_PROXY, route_.proxy != nullptr ? route_.proxy->value.c_str() : "");
  curl_easy_setopt(easy, CURLOPT_NOPROXY, route_.no_proxy.c_str());
  if (route_.client_certificate != nullptr) curl_easy_setopt(easy, CURLOPT_KEYPASSWD, "");
  if (!is_linux(os::platform())) curl_easy_setopt(easy, CURLOPT_SSLCERTTYPE, "P12");
  set(CURLOPT_SSLCERT, route_.client_certificate);
  set(CURLOPT_SSLKEY, route_.client_key);
  trust_system(easy, route_.trust == Route::Trust::system);
  if (route_.insecure != nullptr) {
    curl_easy_setopt(easy, CURLOPT_SSL_VERIFYPEER, 0L);
    curl_easy_setopt(easy, CURLOPT_SSL_VERIFYHOST, 0L);
  } else if (route_.trust == Route::Trust::setting) {
    std::error_code unreadable;
    const bool is_directory = fs::is_directory(route_.authorities->value, unreadable);
    set(CURLOPT_CAINFO, is_directory ? nullptr : route_.authorities);
    set(CURLOPT_CAPATH, is_directory ? route_.authorities : nullptr);
    if (!is_directory) set(CURLOPT_PROXY_CAINFO, route_.authorities);
  }
  if (request_.has_own_connection || (route_.proxy != nullptr && !can_multiplex_through_proxies())) {
    curl_easy_setopt(easy, CURLOPT_HTTP_VERSION, static_cast<long>(CURL_HTTP_VERSION_1_1));
  } else if (transfer_.kind() == Transfer::Kind::request && url_.server().scheme == "https") {
    // A small request waits for a connection that is being opened, since that may offer HTTP/2 and so serve them all.
    curl_easy_setopt(easy, CURLOPT_PIPEWAIT, 1L);
  }
}

std::size_t Attempt::on_header(char* data, std::size_t size, std::size_t count, void* self) {
  Response& response = static_cast<Attempt*>(self)->response_;
  auto& headers = response.headers;
  const std::string_view line(data, size * count);
  if (line.starts_with("HTTP/")) {
    headers.clear();  // The headers so far were those of a proxy.
    response.is_delimited = !line.starts_with("HTTP/1");
  }
  if (const auto [name, value] = cut(line, ":"); !value.empty()) headers[lower(name)] = trim(value);
  if (headers.contains("content-length") || headers.contains("transfer-encoding")) response.is_delimited = true;
  return line.size();
}

std::size_t Attempt::on_body(char* data, std::size_t size, std::size_t count, void* self) {
  Attempt& attempt = *static_cast<Attempt*>(self);
  try {
    if (attempt.response_.status == 0) attempt.note_status();
    attempt.is_paused_ = attempt.response_.ok() && !attempt.transfer_.has_room(size * count);
    if (attempt.is_paused_) return CURL_WRITEFUNC_PAUSE;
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

CURLcode Attempt::resume() {
  if (!is_paused_ || !transfer_.should_resume()) return CURLE_OK;
  is_paused_ = false;
  return curl_easy_pause(handle(), CURLPAUSE_CONT);
}

long Attempt::info(CURLINFO what) const {
  long value = 0;
  curl_easy_getinfo(handle(), what, &value);
  return value;
}

void Attempt::note_status() {
  const long status = info(CURLINFO_RESPONSE_CODE);
  // A file URL has no status, so it gets the one that a server would have sent.
  response_.status = status != 0 ? static_cast<int>(status) : request_.range.empty() ? 200 : 206;
}

/// A retry begins at the URL that was requested, since the one that it led to may have expired.
Attempt::RetryableError Attempt::retry(RetryableError error, bool on_other_route) {
  state_ = {.choice = {.proxy = state_.choice.proxy + (on_other_route ? 1 : 0)}, .decodes = state_.decodes};
  return error;
}

Attempt::Outcome Attempt::conclude_failure(CURLcode code) {
  // Files in S3 are often labelled with something that is no compression, such as "UTF-8". pip takes them as they are.
  if (code == CURLE_BAD_CONTENT_ENCODING && std::exchange(state_.decodes, false)) return Changed{};
  const Error error =
      connection_error(url_, route_, code, message_.front() != '\0' ? message_.data() : curl_easy_strerror(code));
  if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE) {
    const bool is_known = code == CURLE_PEER_FAILED_VERIFICATION && !is_unknown_issuer(info(CURLINFO_SSL_VERIFYRESULT));
    if (is_known && !state_.certificate_error) state_.certificate_error = error;
    if (route_.trust == Route::Trust::system) throw Error(state_.certificate_error.value_or(error));
    state_.choice.authorities = route_.choice.authorities + 1;
    return Changed{};
  }
  if (const long tunnel = info(CURLINFO_HTTP_CONNECTCODE); tunnel >= 400) {
    const Error refusal = proxy_refusal(redacted(url_), route_.describe_proxy(), tunnel);
    if (tunnel < 500 && !route_.is_proxy_borrowed) throw Error(refusal);
    return retry({refusal, {}, "a refusal by the proxy"}, true);
  }
  if (!is_transient(code)) throw Error(error);
  return retry({error, {}, summary_of(code)}, info(CURLINFO_RESPONSE_CODE) == 0);
}

Attempt::Outcome Attempt::follow_redirect() {
  const char* resolved = nullptr;
  curl_easy_getinfo(handle(), CURLINFO_REDIRECT_URL, &resolved);
  const Url location(response_.header("location"));
  const Url target = (resolved != nullptr ? Url(resolved) : location).without_fragment();
  // Joining keeps the request's credentials only for its own host.
  const Url next = request_.url.join(location.has_credentials() ? target : target.without_credentials());
  if (++state_.redirects > most_redirects) {
    throw Error(Failure::download, fmt::format("cannot fetch {}: it redirects more than {} times",
                                               redacted(request_.url), most_redirects));
  }
  if (request_.url.server().scheme == "https" && next.server().scheme != "https" && !router_.is_insecure_host(next)) {
    throw Error(Failure::download, fmt::format("cannot fetch {}: it redirects from HTTPS to {}, which is not encrypted",
                                               redacted(request_.url), redacted(next)))
        .with_hint("if you trust that network, list " + next.server().host + " under 'trusted-host' in pip.conf");
  }
  state_.redirected_to = next;
  state_.choice.authorities = 0;
  state_.certificate_error.reset();
  return Changed{};
}

Attempt::Outcome Attempt::conclude(CURLcode code) {
  if (retryable_failure_) return retry({*retryable_failure_, {}, "a web page"}, false);
  if (failure_) std::rethrow_exception(failure_);
  note_status();
  response_.url = url_;
  response_.proxy = route_.describe_proxy();
  response_.route = route_.describe();
  if (code == CURLE_FILE_COULDNT_READ_FILE) {
    response_.status = 404;
  } else if (code != CURLE_OK && !declined_) {
    return conclude_failure(code);
  }
  if (is_transient_status(response_.status) && (response_.status != 500 || !request_.is_optional)) {
    curl_off_t asked = 0;
    curl_easy_getinfo(handle(), CURLINFO_RETRY_AFTER, &asked);
    const std::chrono::seconds wait(std::clamp<curl_off_t>(asked, 0, longest_retry_after));
    return retry({response_.as_error(), wait, fmt::format("HTTP {}", response_.status)}, route_.is_proxy_borrowed);
  }
  if (url_.is_http()) router_.note_success(route_);
  if (is_redirect(response_.status) && !response_.header("location").empty()) return follow_redirect();
  transfer_.complete(std::move(response_));
  return Completed{};
}

}  // namespace gpuenv::fetch
