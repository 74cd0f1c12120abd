#pragma once

#include <curl/curl.h>

#include <array>
#include <variant>

#include "gpuenv/fetch/options.hpp"
#include "router.hpp"
#include "transfer.hpp"

namespace gpuenv::fetch {

/// A connection that delivers fewer bytes a second than this counts as stalled.
inline constexpr long slowest_rate = 200;

/// What one attempt at a transfer hands on to the next.
///
/// libcurl would follow redirects with the settings of the first host. That would skip the verification of every later
/// one if the first needs none, so each redirect is an attempt of its own.
struct AttemptState {
  std::optional<Url> redirected_to;
  int redirects = 0;
  RouteChoice choice;
  std::optional<Error> certificate_error;  // Some authority knew the certificate, and found this fault in it.
  bool decodes = true;                     // This is cleared for a Content-Encoding that libcurl does not know.
};

/// One request to one server, which consists of a libcurl easy handle and what it has received so far.
class Attempt {
 public:
  Attempt(Transfer& transfer, Request request, AttemptState& state, Router& router, const FetchOptions& options);
  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;
  ~Attempt() = default;

  [[nodiscard]] CURL* handle() const { return handle_.get(); }
  /// Goes on receiving, if the attempt is paused and the transfer has room again. libcurl then hands over the bytes
  /// that it has kept, so this may fail, and the caller must conclude the attempt if it does.
  CURLcode resume();

  struct Completed {};
  /// The state has changed, and the next attempt can start at once.
  struct Changed {};
  struct RetryableError {
    Error error;
    std::chrono::seconds retry_after;  // This is the wait that the server asked for, or zero.
    std::string summary;               // This gives the error in a few words, without the URL.
  };
  using Outcome = std::variant<Completed, Changed, RetryableError>;
  /// Acts on libcurl's result. On success it completes the transfer. A failure is returned if a retry may help, and
  /// thrown otherwise.
  Outcome conclude(CURLcode code);

 private:
  static std::size_t on_header(char* data, std::size_t size, std::size_t count, void* self);
  static std::size_t on_body(char* data, std::size_t size, std::size_t count, void* self);
  void apply_route();
  void note_status();
  [[nodiscard]] long info(CURLINFO what) const;
  Outcome conclude_failure(CURLcode code);
  Outcome follow_redirect();
  RetryableError retry(RetryableError error, bool on_other_route);

  Transfer& transfer_;
  const Request request_;
  AttemptState& state_;
  Router& router_;
  const Url url_;
  Route route_;
  Response response_;
  bool declined_ = false;  // This is set when the rest of the body is not wanted.
  bool is_paused_ = false;
  std::size_t ignored_ = 0;
  std::exception_ptr failure_;
  std::optional<Error> retryable_failure_;
  std::array<char, CURL_ERROR_SIZE> message_{};
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers_{nullptr, curl_slist_free_all};
  std::unique_ptr<CURL, void (*)(CURL*)> handle_{curl_easy_init(), curl_easy_cleanup};
};

}  // namespace gpuenv::fetch
