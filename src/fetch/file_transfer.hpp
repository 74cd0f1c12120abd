// Fetches one file, over several connections where that helps.
//
// The download's own transfer asks for the whole file, and answers for the outcome. If the link has use for more
// connections, each of them takes the next range that nobody is fetching, and that will take about two seconds:
//
//     | received | own transfer >   | range >   | range >   | unclaimed
//
// A claim keeps others away, but binds nobody. A response is read until it runs into bytes that have arrived already,
// so if the server ignores or refuses the ranges, the first response simply goes on to the end. Ranges are never
// retried, and what they leave is claimed anew. The digest decides whether the pieces fit together.
#pragma once

#include <list>
#include <memory>

#include "gpuenv/fetch/download.hpp"
#include "link.hpp"
#include "reassembly.hpp"
#include "transfer.hpp"

namespace gpuenv::fetch {

/// The caller sees this class as a `Download`. All its other methods are for the event loop's thread.
class FileTransfer final : public Transfer, public Download, public std::enable_shared_from_this<FileTransfer> {
 public:
  FileTransfer(Url url, const DownloadOptions& options, std::shared_ptr<DownloadBuffer> buffer, Link& link);

  /// Returns the bytes that are left for each of the file's connections, or 0 if it has no use for another one.
  [[nodiscard]] std::uint64_t backlog() const;
  /// Returns the transfer of the next range. `backlog` must not be 0.
  std::shared_ptr<Transfer> split();

  [[nodiscard]] Kind kind() const override { return Kind::download; }
  [[nodiscard]] bool is_ready() const override;
  Request next_request() override;
  [[nodiscard]] bool compressible() const override { return false; }
  bool receive(const Response& head, std::string_view bytes) override;
  bool has_room(std::size_t bytes) override { return has_room(own_, bytes); }
  bool should_resume() override;
  bool advance() override;
  bool wants_retry() override;
  [[nodiscard]] std::uint64_t kept() const override { return received_; }
  [[nodiscard]] bool is_whole() const override;
  [[nodiscard]] bool abandoned() const override { return buffer_->has_ended(); }
  void complete(Response response) override;
  [[nodiscard]] bool continues() const override { return !buffer_->has_ended(); }
  void fail(std::exception_ptr failure) override { buffer_->fail(std::move(failure)); }

  std::size_t read(std::uint64_t offset, std::span<char> buffer) override;
  Sha256 finish() override;
  [[nodiscard]] std::uint64_t received() const override { return received_; }
  void cancel() override;
  [[nodiscard]] bool was_resumed() const override { return was_resumed_; }
  [[nodiscard]] bool needs_disk() const override { return buffer_->needs_disk(); }

 private:
  class Range;

  /// The part of the file that one request is to deliver.
  struct Claim {
    std::uint64_t position = 0;  // This is the offset of the response's next byte.
    std::uint64_t end = 0;
    Clock::time_point due = Clock::time_point::max();  // After this time others may take the claim over.
    bool has_answer = false;
  };

  [[nodiscard]] Request request_for(const Claim& claim) const;
  [[nodiscard]] std::uint64_t range_size(std::uint64_t from) const;
  [[nodiscard]] std::uint64_t first_unclaimed(const Claim& own) const;
  [[nodiscard]] Claim next_claim() const;
  [[nodiscard]] Claim shortened_own_claim() const;
  void begin_response(const Response& head, std::string_view bytes);
  bool take(Claim& claim, std::string_view bytes);
  bool has_room(const Claim& claim, std::size_t bytes);
  void choose_storage();
  void note_progress();
  void note_delay(std::optional<Wait>& shown);

  const Url url_;
  const std::string host_;
  const DownloadOptions options_;
  const std::uint64_t size_;  // This is UINT64_MAX when the size is unknown.
  const std::shared_ptr<DownloadBuffer> buffer_;
  Link& link_;
  Reassembly reassembly_{*buffer_};

  Claim own_;
  std::list<Claim> ranges_;
  std::uint64_t asked_from_ = 0;  // This is the first missing byte that the own transfer's latest request covers.
  bool asks_for_range_ = false;   // The own transfer's latest request had a range.
  bool avoids_ranges_ = false;    // The server has refused one of the own transfer's ranges.
  bool was_split_ = false;
  bool is_size_confirmed_ = false;
  std::string validator_;  // This identifies the version of the file that the own transfer has been sent.
  Clock::time_point last_pause_ = Clock::now() - std::chrono::hours(1);

  std::atomic<std::uint64_t> received_{0};
  std::atomic<bool> has_started_{false};
  std::atomic<bool> was_resumed_{false};
};

}  // namespace gpuenv::fetch
