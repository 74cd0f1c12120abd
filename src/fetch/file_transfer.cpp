#include "file_transfer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gpuenv/fetch/awaited.hpp"
#include "gpuenv/os/interrupts.hpp"

namespace gpuenv::fetch {
namespace {

/// Only a file of this size is split or streamed. It gets connections of its own, because under HTTP/2 it would share
/// the server's limit with other files, and libcurl would go on collecting its bytes during a pause.
constexpr std::uint64_t large_file = 8U << 20U;
/// A server may close a connection that stays silent, and a paused download keeps others from starting.
constexpr std::chrono::seconds longest_pause{10};

// A range is long enough to make the wait for its answer a small matter, and short enough to lose little to a kill.
constexpr std::uint64_t range_seconds = 2;
constexpr std::uint64_t smallest_range = 256U << 10U;
constexpr std::chrono::seconds claim_time{8};

}  // namespace

/// Fetches one range. Whatever goes wrong with it, the download goes on.
class FileTransfer::Range final : public Transfer {
 public:
  Range(std::shared_ptr<FileTransfer> file, const Claim& claim)
      : file_(std::move(file)), claim_(file_->ranges_.insert(file_->ranges_.end(), claim)) {}
  Range(const Range&) = delete;
  Range& operator=(const Range&) = delete;
  ~Range() override { file_->ranges_.erase(claim_); }

  [[nodiscard]] Kind kind() const override { return Kind::range; }
  Request next_request() override { return file_->request_for(*claim_); }
  [[nodiscard]] bool compressible() const override { return false; }

  bool receive(const Response& head, std::string_view bytes) override {
    if (!claim_->has_answer && !is_as_asked(head)) return false;
    claim_->has_answer = true;
    file_->was_resumed_ = true;
    return file_->take(*claim_, bytes);
  }

  bool has_room(std::size_t bytes) override { return file_->has_room(*claim_, bytes); }
  bool should_resume() override { return file_->should_resume(); }

  bool advance() override {
    if (Clock::now() > claim_->due) note_outcome();
    return false;
  }

  bool wants_retry() override { return false; }
  [[nodiscard]] std::uint64_t kept() const override { return 0; }

  [[nodiscard]] bool abandoned() const override {
    return is_over_ || file_->abandoned() || file_->link_.has_refused(file_->host_);
  }

  void complete(Response /*response*/) override { note_outcome(); }
  void fail(std::exception_ptr /*failure*/) override { note_outcome(); }

 private:
  [[nodiscard]] bool is_as_asked(const Response& head) const {
    return head.status == 206 && head.range_start() == claim_->position && head.file_size() == file_->size_ &&
           head.validator() == file_->validator_;
  }

  void note_outcome() {
    is_over_ = true;
    if (!claim_->has_answer) file_->link_.note_refusal(file_->host_);
  }

  const std::shared_ptr<FileTransfer> file_;
  const std::list<Claim>::iterator claim_;
  bool is_over_ = false;
};

FileTransfer::FileTransfer(Url url, const DownloadOptions& options, std::shared_ptr<DownloadBuffer> buffer, Link& link)
    : url_(std::move(url)),
      host_(host_of(url_)),
      options_(options),
      size_(options.size.value_or(UINT64_MAX)),
      buffer_(std::move(buffer)),
      link_(link) {}

/// Ranges get shorter towards the end of the file, so that all connections finish together.
std::uint64_t FileTransfer::range_size(std::uint64_t from) const {
  const std::uint64_t rate = link_.connection_rate();
  const std::uint64_t share = (size_ - from) / (ranges_.size() + 2);
  return std::max(smallest_range, std::clamp(share, rate / 4, rate * range_seconds));
}

std::uint64_t FileTransfer::first_unclaimed(const Claim& own) const {
  const Clock::time_point now = Clock::now();
  for (std::uint64_t offset = 0;;) {
    const std::uint64_t before = offset;
    offset = reassembly_.next_missing(offset);
    const auto pass = [&](const Claim& claim) {
      if (claim.position <= offset && offset < claim.end && now <= claim.due) offset = claim.end;
    };
    pass(own);
    std::ranges::for_each(ranges_, pass);
    if (offset == before) return offset;
  }
}

FileTransfer::Claim FileTransfer::next_claim() const {
  const std::uint64_t start = first_unclaimed(own_);
  std::uint64_t end = std::min({size_, start + range_size(start), reassembly_.end_of_gap(start)});
  const auto stop_at = [&](const Claim& claim) {
    if (claim.position > start && claim.position < claim.end) end = std::min(end, claim.position);
  };
  stop_at(own_);
  std::ranges::for_each(ranges_, stop_at);
  return {start, end, Clock::now() + claim_time};
}

/// Returns what the own transfer keeps of its claim when others join it.
FileTransfer::Claim FileTransfer::shortened_own_claim() const {
  const bool is_alone = own_.due == Clock::time_point::max();
  if (!is_alone && own_.position < own_.end) return own_;
  const std::uint64_t end = std::min(size_, own_.position + range_size(own_.position));
  return {own_.position, is_alone ? std::min(end, own_.end) : end, Clock::now() + claim_time, own_.has_answer};
}

std::uint64_t FileTransfer::backlog() const {
  if (!options_.allows_ranges || !is_size_confirmed_ || avoids_ranges_ || abandoned()) return 0;
  if (Clock::now() - last_pause_ < claim_time || link_.has_refused(host_)) return 0;
  return first_unclaimed(shortened_own_claim()) < size_ ? (size_ - received_) / (ranges_.size() + 1) + 1 : 0;
}

std::shared_ptr<Transfer> FileTransfer::split() {
  own_ = shortened_own_claim();
  was_split_ = true;
  return std::make_shared<Range>(shared_from_this(), next_claim());
}

bool FileTransfer::is_ready() const {
  return !was_split_ || first_unclaimed({}) < size_;
}

Request FileTransfer::request_for(const Claim& claim) const {
  Request request{.url = url_, .has_own_connection = options_.size >= large_file};
  if (claim.end < size_) {
    request.range = fmt::format("{}-{}", claim.position, claim.end - 1);
  } else if (claim.position > 0) {
    request.range = fmt::format("{}-", claim.position);
  }
  return request;
}

Request FileTransfer::next_request() {
  if (!has_started_.exchange(true)) buffer_->adopt_partial_download();
  note_progress();
  if (received_ > 0) was_resumed_ = true;
  own_ = {};
  if (avoids_ranges_) {
    own_.end = size_;
  } else if (ranges_.empty()) {
    const std::uint64_t start = reassembly_.next_missing(0);
    own_ = {start, std::min(size_, reassembly_.end_of_gap(start))};
  } else {
    own_ = next_claim();
  }
  Request request = request_for(own_);
  asked_from_ = reassembly_.next_missing(own_.position);
  asks_for_range_ = !request.range.empty();
  return request;
}

/// Finds out where in the file a response to the own transfer begins. It throws for a web page that came in place of
/// the file.
void FileTransfer::begin_response(const Response& head, std::string_view bytes) {
  if (head.is_html() && trim(bytes).starts_with('<')) throw web_page_error(url_);
  if (head.status == 206) {
    const std::uint64_t first = head.range_start().value_or(own_.position);
    if (first > own_.position) {
      throw Error(Failure::download, redacted(url_) + " answered with another range than was asked for")
          .with_cause(Cause::wrong_bytes);
    }
    own_.position = first;
  } else if (asks_for_range_) {
    // The server sends everything again, so this response has to get past all that has arrived.
    own_ = {.end = size_};
    link_.note_refusal(host_);
  }
  own_.has_answer = true;
  validator_ = head.validator();
  is_size_confirmed_ = url_.is_http() && size_ >= large_file && head.file_size() == size_;
}

bool FileTransfer::receive(const Response& head, std::string_view bytes) {
  if (!own_.has_answer) begin_response(head, bytes);
  return take(own_, bytes);
}

/// Stores those bytes of a response that are new. Returns false once the rest of it is of no use.
bool FileTransfer::take(Claim& claim, std::string_view bytes) {
  if (bytes.size() > size_ - claim.position) {
    throw Error(Failure::download, fmt::format("{} is larger than the expected {} bytes", redacted(url_), size_))
        .with_cause(Cause::wrong_bytes);
  }
  if (url_.is_http()) link_.add_bytes(Clock::now(), bytes.size());
  while (!bytes.empty() && !abandoned()) {
    const std::uint64_t missing = reassembly_.next_missing(claim.position);
    const bool is_new = missing == claim.position;
    if (!is_new && missing >= claim.end) break;
    const std::uint64_t end = is_new ? reassembly_.end_of_gap(missing) : missing;
    const std::string_view part = bytes.substr(0, std::min<std::uint64_t>(bytes.size(), end - claim.position));
    if (is_new) reassembly_.add(claim.position, part);
    claim.position += part.size();
    bytes.remove_prefix(part.size());
  }
  note_progress();
  return bytes.empty();
}

bool FileTransfer::has_room(const Claim& claim, std::size_t bytes) {
  if (claim.position != buffer_->size()) return true;
  if (claim.has_answer) choose_storage();
  if (buffer_->has_room(bytes)) return true;
  last_pause_ = Clock::now();
  link_.note_pause();
  return false;
}

bool FileTransfer::should_resume() {
  link_.note_pause();
  if (Clock::now() - last_pause_ > longest_pause) buffer_->stop_streaming();
  return buffer_->has_room(DownloadBuffer::ring_size / 2);
}

void FileTransfer::choose_storage() {
  if (!options_.allows_streaming || !is_size_confirmed_) return;
  if (link_.speed() == Link::Speed::fast && size_ - buffer_->size() > DownloadBuffer::ring_size) {
    buffer_->start_streaming();
  }
  // The link has become slow. Unless most of the file is here, starting over costs less than a kill might.
  if (link_.speed() == Link::Speed::slow && buffer_->unsaved() > 0 && buffer_->unsaved() < size_ - received_) {
    buffer_->fail_for_streaming();
  }
}

bool FileTransfer::advance() {
  if (!has_started_) return false;
  const bool has_more = reassembly_.drain();
  buffer_->announce();
  note_progress();
  if (was_split_ && is_whole()) buffer_->close();
  return has_more;
}

void FileTransfer::note_progress() {
  // A reader that sees all bytes received may ask for the digest, which must then cost it none of them.
  const std::uint64_t received = std::min(reassembly_.received(), buffer_->size() < size_ ? size_ - 1 : UINT64_MAX);
  if (received_.exchange(received) != received) meter().set_bytes(received, options_.size.value_or(0));
}

bool FileTransfer::wants_retry() {
  if (!own_.has_answer) link_.note_refusal(host_);
  own_ = {};
  return true;
}

bool FileTransfer::is_whole() const {
  return buffer_->size() > 0 && buffer_->size() >= size_;
}

void FileTransfer::complete(Response response) {
  own_ = {};
  // Status 416 in answer to a resumed download says that the file is already complete.
  if (is_whole() || (!was_split_ && (response.ok() || (response.status == 416 && asks_for_range_)))) {
    buffer_->close();
  } else if (!response.ok()) {
    const Error error = response.as_error();
    if (!asks_for_range_ || error.cause() == Cause::not_found) throw Error(error);
    avoids_ranges_ = true;
    link_.note_refusal(host_);
  } else if (!is_size_confirmed_ || reassembly_.next_missing(asked_from_) == asked_from_) {
    throw Error(Failure::download, redacted(url_) + " has changed during its download").with_cause(Cause::wrong_bytes);
  }
}

void FileTransfer::note_delay(std::optional<Wait>& shown) {
  os::check_interrupt();
  // A download that is only waiting for its turn is not held up by its server.
  if (!shown && has_started_ && url_.is_http()) shown.emplace(subject_of(url_), host_, meter());
}

std::size_t FileTransfer::read(std::uint64_t offset, std::span<char> buffer) {
  std::optional<Wait> shown;
  return buffer_->read(offset, buffer, [&] { note_delay(shown); });
}

Sha256 FileTransfer::finish() {
  // Each arrival of bytes ends a wait, so that only a stall is shown as one.
  while (true) {
    std::optional<Wait> shown;
    if (auto digest = buffer_->await_digest([&] { note_delay(shown); })) return std::move(*digest);
  }
}

void FileTransfer::cancel() {
  fail(std::make_exception_ptr(Error(Failure::interrupted, "the download was cancelled")));
}

}  // namespace gpuenv::fetch
