// Runs transfers on libcurl's multi interface. One thread moves all bytes, and each caller gets a handle to wait on.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/fetch/download.hpp"
#include "gpuenv/fetch/network_setting.hpp"
#include "gpuenv/fetch/options.hpp"
#include "gpuenv/fetch/request.hpp"

namespace gpuenv::fetch {

/// Any thread may start a transfer.
class Fetcher {
 public:
  /// `settings` is called once, when the first server is contacted.
  explicit Fetcher(FetchOptions options, std::function<NetworkSettings()> settings = {});
  Fetcher(const Fetcher&) = delete;
  Fetcher& operator=(const Fetcher&) = delete;
  ~Fetcher();

  /// Starts a request whose body is kept in memory. Transfers start in the order of the calls, as connections come
  /// free.
  Pending get(Request request);
  /// Starts a download into `destination`, and resumes after any bytes which that file already holds. At any
  /// moment the file holds a beginning of the download. Temporary files may lie beside it.
  std::shared_ptr<Download> download(const Url& url, const fs::path& destination, const DownloadOptions& options);

  /// Declares that the URLs under `channel` are those of a conda channel, to which conda's settings apply.
  void add_channel(const Url& channel);
  /// Passes on what has come up since the last call, such as a certificate that was not verified.
  void report_warnings(Reporter& reporter);
  /// Makes all running and later transfers fail, so that no thread goes on waiting for one.
  void close();

  [[nodiscard]] const FetchOptions& options() const;
  [[nodiscard]] bool offline() const { return options().offline; }

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace gpuenv::fetch
