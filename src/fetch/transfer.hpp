#pragma once

#include <exception>
#include <string_view>

#include "gpuenv/base/waits.hpp"
#include "gpuenv/fetch/request.hpp"

namespace gpuenv::fetch {

/// What the event loop knows of a transfer. A transfer takes one or more attempts, and ends with a call of `complete`
/// or `fail`, or by being abandoned. The loop calls these methods from one thread at a time.
class Transfer {
 public:
  virtual ~Transfer() = default;

  enum class Kind {
    request,   // This is one of the small requests, of which many run at once.
    download,  // This is the transfer that answers for a whole file.
    range,     // This fetches a part of a download on a further connection.
  };
  [[nodiscard]] virtual Kind kind() const = 0;

  /// Tells whether there is something to ask for now.
  [[nodiscard]] virtual bool is_ready() const { return true; }
  /// Begins an attempt, and returns the request for it.
  virtual Request next_request() = 0;
  /// Tells whether the server may compress the body on the way.
  [[nodiscard]] virtual bool compressible() const = 0;
  /// Takes the next bytes of a successful response. Returns false when it wants no more of them.
  virtual bool receive(const Response& head, std::string_view bytes) = 0;
  /// Tells whether `receive` can take this many bytes. If not, the attempt pauses until `should_resume` is true.
  virtual bool has_room(std::size_t /*bytes*/) { return true; }
  virtual bool should_resume() { return true; }
  /// Does a little of the work that needs no network, once in each round of the loop. Returns whether there is more.
  virtual bool advance() { return false; }
  /// Hears of a failure that a retry may mend. Returns whether to retry.
  virtual bool wants_retry() { return true; }
  /// Returns how many bytes a further attempt would not have to fetch again.
  [[nodiscard]] virtual std::uint64_t kept() const = 0;
  /// Tells whether, after `next_request`, there is nothing left to ask for.
  [[nodiscard]] virtual bool is_whole() const { return false; }
  [[nodiscard]] virtual bool abandoned() const = 0;
  virtual void complete(Response response) = 0;
  /// Tells whether, after `complete`, the transfer goes on with another request.
  [[nodiscard]] virtual bool continues() const { return false; }
  virtual void fail(std::exception_ptr failure) = 0;

  /// Returns the figures for whoever waits for the transfer.
  TransferMeter& meter() { return meter_; }

 private:
  TransferMeter meter_;
};

}  // namespace gpuenv::fetch
