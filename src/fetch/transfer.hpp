// What the event loop knows of a transfer, and the two kinds there are.
#pragma once

#include <exception>
#include <memory>
#include <utility>

#include "gpuenv/fetch/fetcher.hpp"

namespace gpuenv::fetch {

/// Called on the loop's thread only. A transfer takes one or more attempts and ends with one call
/// of `complete` or `fail`.
class Transfer {
 public:
  virtual ~Transfer() = default;

  /// Starts an attempt.
  virtual Request next_request() = 0;
  /// Whether the server may compress the body on the way.
  [[nodiscard]] virtual bool compressible() const = 0;
  /// Bytes of a successful answer. Returns false when it wants no more of them.
  virtual bool receive(const Response& head, std::string_view bytes) = 0;
  /// How many bytes a further attempt would not have to fetch again.
  [[nodiscard]] virtual std::uint64_t kept() const = 0;
  /// Whether, after `next_request`, there is nothing left to ask for.
  [[nodiscard]] virtual bool is_whole() const { return false; }
  [[nodiscard]] virtual bool abandoned() const = 0;
  virtual void complete(Response response) = 0;
  virtual void fail(std::exception_ptr failure) = 0;
};

std::pair<std::shared_ptr<Transfer>, Pending> make_memory_transfer(Request request);
std::pair<std::shared_ptr<Transfer>, std::shared_ptr<Download>> make_file_transfer(
    std::string url, fs::path spool, std::optional<std::uint64_t> size_limit);

}  // namespace gpuenv::fetch
