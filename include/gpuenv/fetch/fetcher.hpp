// Transfers on libcurl's multi interface. One thread moves all bytes; callers get handles to wait on.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "gpuenv/base/error.hpp"
#include "gpuenv/base/sha256.hpp"
#include "gpuenv/base/text.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::fetch {

struct FetchOptions {
  bool offline = false;  // every HTTP transfer fails at once
  std::string ca_bundle;
  std::size_t connections = 8;
  int retries = 3;
  std::chrono::milliseconds first_backoff{250};  // doubles each time
  std::chrono::seconds stall_limit{60};
  std::string ca_directory;
  std::string netrc;  // empty: the one in the user's home
};

struct Request {
  std::string url;
  Strings headers;
  /// "first-last" or "-count". A server that ignores it gives status 200 and no body here.
  std::string range;
  bool headers_only = false;
  std::uint64_t size_limit = 256'000'000;  // of a body that is kept in memory
};

struct Response {
  int status = 0;
  std::string url;                             // after redirects
  std::map<std::string, std::string> headers;  // names in lower case
  std::string body;                            // of a success only
  bool is_delimited = true;                    // false when only the end of the connection marked the end of the body

  [[nodiscard]] bool ok() const { return status >= 200 && status < 300; }
  [[nodiscard]] std::string header(const std::string& name) const;
  /// Failure::download, naming the address and the status.
  [[nodiscard]] Error as_error() const;
};

/// Waits for an answer, and may be called once. Any HTTP status that is not worth a retry is an
/// answer; the lack of one is Failure::download.
using Pending = std::function<Response()>;

/// A file on its way to the disk, hashed as it arrives and readable while it grows. The disk is the
/// only buffer between the network and the reader, so memory does not depend on the file's size and
/// a slow reader never holds up the transfer. All methods are thread-safe.
class Download {
 public:
  virtual ~Download() = default;

  /// Waits until there are bytes at `offset`. Returns 0 at the end, and throws if the transfer failed.
  virtual std::size_t read(std::uint64_t offset, std::span<char> buffer) = 0;
  /// Waits for the last byte, and gives the digest of them all.
  virtual Sha256 finish() = 0;
  [[nodiscard]] virtual std::uint64_t received() const = 0;
  /// Stops the transfer and makes the waiting readers throw.
  virtual void cancel() = 0;
  /// Whether its bytes are from more than one answer.
  [[nodiscard]] virtual bool was_resumed() const { return false; }
};

class Fetcher {
 public:
  explicit Fetcher(FetchOptions options);
  Fetcher(const Fetcher&) = delete;
  Fetcher& operator=(const Fetcher&) = delete;
  ~Fetcher();

  /// Transfers start in the order of these calls, as connections come free.
  Pending get(Request request);
  /// Writes to `spool`, going on from what that holds. More bytes than `size_limit` fail the transfer.
  std::shared_ptr<Download> download(const std::string& url, const fs::path& spool,
                                     std::optional<std::uint64_t> size_limit);
  [[nodiscard]] bool offline() const;

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace gpuenv::fetch
