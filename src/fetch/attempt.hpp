#pragma once

#include <array>

#include "libcurl.hpp"
#include "transfer.hpp"

namespace gpuenv::fetch {

/// One try at a transfer: a libcurl easy handle and what it has gathered.
class Attempt {
 public:
  Attempt(Transfer& transfer, Request request, const FetchOptions& options);
  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;
  ~Attempt() = default;

  [[nodiscard]] CURL* handle() const { return handle_.get(); }

  struct RetryableError {
    Error error;
    std::chrono::seconds retry_after;  // what the server asked for, or zero
  };
  /// Completes the transfer, or throws what no retry can mend, or returns what a retry may.
  std::optional<RetryableError> conclude(CURLcode code);

 private:
  static std::size_t on_header(char* data, std::size_t size, std::size_t count, void* self);
  static std::size_t on_body(char* data, std::size_t size, std::size_t count, void* self);
  void note_status();

  Transfer& transfer_;
  Request request_;
  Response response_;
  bool declined_ = false;  // the transfer wanted no more
  std::size_t ignored_ = 0;
  std::exception_ptr failure_;
  std::optional<Error> passing_trouble_;
  std::array<char, CURL_ERROR_SIZE> message_{};
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers_{nullptr, curl().slist_free_all};
  std::unique_ptr<CURL, void (*)(CURL*)> handle_{curl().easy_init(), curl().easy_cleanup};
};

}  // namespace gpuenv::fetch
