// Runs transfers on libcurl's multi interface. One thread moves all bytes, and each caller gets a handle to wait on.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "gpuenv/fetch/download.hpp"
#include "gpuenv/fetch/options.hpp"
#include "gpuenv/fetch/request.hpp"

namespace gpuenv::fetch {

class Fetcher {
 public:
  explicit Fetcher(FetchOptions options);
  Fetcher(const Fetcher&) = delete;
  Fetcher& operator=(const Fetcher&) = delete;
  ~Fetcher();

  /// Starts a request whose body is kept in memory. Transfers start in the order of the calls, as connections come
  /// free.
  Pending get(Request request);
  /// Starts a download into `destination`, and resumes after any bytes which that file already holds. The transfer
  /// fails if the file grows beyond `size_limit`.
  std::shared_ptr<Download> download(const Url& url, const fs::path& destination,
                                     std::optional<std::uint64_t> size_limit);
  [[nodiscard]] bool offline() const;

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace gpuenv::fetch
