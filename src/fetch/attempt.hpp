#pragma once

#include <array>

#include "gpuenv/fetch/options.hpp"
#include "libcurl.hpp"
#include "transfer.hpp"

namespace gpuenv::fetch {

/// One try at a transfer, which consists of a libcurl easy handle and what it has received so far.
class Attempt {
 public:
  Attempt(Transfer& transfer, Request request, const FetchOptions& options);
  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;
  ~Attempt() = default;

  [[nodiscard]] CURL* handle() const { return handle_.get(); }

  struct RetryableError {
    Error error;
    std::chrono::seconds retry_after;  // This is the wait that the server asked for, or zero.
    std::string summary;               // This gives the error in a few words, without the URL.
  };
  /// Acts on libcurl's result. On success it completes the transfer and returns nullopt. A failure is returned if a
  /// retry may help, and thrown otherwise.
  std::optional<RetryableError> conclude(CURLcode code);

 private:
  static std::size_t on_header(char* data, std::size_t size, std::size_t count, void* self);
  static std::size_t on_body(char* data, std::size_t size, std::size_t count, void* self);
  void note_status();

  Transfer& transfer_;
  Request request_;
  Response response_;
  bool declined_ = false;  // This is set when the rest of the body is not wanted.
  std::size_t ignored_ = 0;
  std::exception_ptr failure_;
  std::optional<Error> retryable_failure_;
  std::array<char, CURL_ERROR_SIZE> message_{};
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers_{nullptr, curl().slist_free_all};
  std::unique_ptr<CURL, void (*)(CURL*)> handle_{curl().easy_init(), curl().easy_cleanup};
};

}  // namespace gpuenv::fetch
