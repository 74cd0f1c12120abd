#include "gpuenv/fetch/fetcher.hpp"

#include <algorithm>
#include <list>
#include <mutex>
#include <thread>
#include <utility>

#include "attempt.hpp"
#include "file_transfer.hpp"
#include "link.hpp"
#include "memory_transfer.hpp"

namespace gpuenv::fetch {
namespace {

using Kind = Transfer::Kind;

/// A transfer whose connection keeps breaking gets this many attempts in all, as long as they deliver new bytes.
constexpr int max_attempts = 50;

struct Job {
  std::shared_ptr<Transfer> transfer;
  std::unique_ptr<Attempt> attempt;  // This is null while the job waits.
  AttemptState state;
  Clock::time_point not_before;
  Clock::time_point started;
  int attempts = 0;
  int fruitless_attempts = 0;
  std::uint64_t kept = 0;
  bool ended = false;
};

Error abandonment() {
  return {Failure::interrupted, "the transfer was abandoned"};
}

}  // namespace

/// The event loop. Its one thread starts attempts as connections come free, and schedules the retries.
class Fetcher::Loop {
 public:
  Loop(FetchOptions options, std::function<NetworkSettings()> settings)
      : options_(std::move(options)),
        router_(std::move(settings)),
        link_(std::min(options_.download_connections, options_.requests)) {}
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;

  ~Loop() { close(); }

  void close() {
    {
      const std::lock_guard lock(mutex_);
      if (std::exchange(is_closed_, true) || !thread_.joinable()) return;
    }
    thread_.request_stop();
    curl_multi_wakeup(multi_.get());
    thread_.join();
    admit();
    for (Job& job : jobs_) {
      detach(job);
      job.transfer->fail(std::make_exception_ptr(abandonment()));
    }
  }

  /// Queues a transfer. libcurl and the thread start with the first one, so that other commands do not pay for them.
  void submit(std::shared_ptr<Transfer> transfer) {
    const std::lock_guard lock(mutex_);
    if (is_closed_) throw abandonment();
    if (!multi_) {
      curl_global_init(CURL_GLOBAL_DEFAULT);
      multi_.reset(curl_multi_init());
      if (!multi_) throw Error(Failure::other, "libcurl cannot start");
      // Otherwise libcurl closes most connections whenever few requests are running.
      curl_multi_setopt(multi_.get(), CURLMOPT_MAXCONNECTS, static_cast<long>(2 * options_.requests));
      thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
    }
    submitted_.push_back({std::move(transfer)});
    curl_multi_wakeup(multi_.get());
  }

  std::shared_ptr<Download> download(const Url& url, const fs::path& destination, const DownloadOptions& options) {
    auto buffer = std::make_shared<DownloadBuffer>(destination, [this] { curl_multi_wakeup(multi_.get()); });
    const auto transfer = std::make_shared<FileTransfer>(url, options, std::move(buffer), link_);
    submit(transfer);
    return transfer;
  }

  [[nodiscard]] const FetchOptions& options() const { return options_; }
  Router& router() { return router_; }

 private:
  void run(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      admit();
      start_waiting_jobs();
      add_ranges();
      int running = 0;
      curl_multi_perform(multi_.get(), &running);
      const bool has_concluded = conclude_finished_attempts();
      const bool is_busy = advance_jobs();
      if (jobs_.remove_if([](const Job& job) { return job.ended; }) == 0 && !has_concluded && !is_busy) {
        curl_multi_poll(multi_.get(), nullptr, 0, 50, nullptr);
      }
    }
  }

  void admit() {
    const std::lock_guard lock(mutex_);
    jobs_.splice(jobs_.end(), submitted_);
  }

  /// Counts the connections in use. A range keeps its place while it follows a redirect.
  [[nodiscard]] std::size_t running(Kind kind) const {
    return static_cast<std::size_t>(std::ranges::count_if(jobs_, [&](const Job& job) {
      return (job.attempt || kind == Kind::range) && !job.ended && job.transfer->kind() == kind;
    }));
  }

  void start_waiting_jobs() {
    std::size_t free_downloads =
        std::min(options_.downloads, link_.most_connections() - running(Kind::range)) - running(Kind::download);
    std::size_t free_requests = options_.requests - running(Kind::request);
    const Clock::time_point now = Clock::now();
    for (Job& job : jobs_) {
      const Kind kind = job.transfer->kind();
      std::size_t& free = kind == Kind::request ? free_requests : free_downloads;
      if (job.transfer->abandoned()) {
        detach(job);
        job.ended = true;
      } else if (!job.attempt && kind == Kind::range) {
        start(job);
      } else if (!job.attempt && free > 0 && job.not_before <= now && job.transfer->is_ready()) {
        --free;
        start(job);
      }
    }
  }

  void start(Job& job) {
    job.started = Clock::now();
    guarded(job, [&] {
      Request request = job.transfer->next_request();
      job.ended = job.transfer->is_whole();
      if (job.ended) return job.transfer->complete({.status = 200});
      job.attempt = std::make_unique<Attempt>(*job.transfer, std::move(request), job.state, router_, options_);
      curl_multi_add_handle(multi_.get(), job.attempt->handle());
    });
  }

  /// Gives the connections that the link has use for to the downloads that are furthest from their end.
  void add_ranges() {
    std::size_t connections = running(Kind::download) + running(Kind::range);
    FileTransfer* download = furthest_from_end();
    link_.observe(Clock::now(), connections, download != nullptr);
    for (; download != nullptr && connections < link_.useful_connections(); ++connections) {
      start(jobs_.emplace_back(Job{download->split()}));
      download = furthest_from_end();
    }
  }

  [[nodiscard]] FileTransfer* furthest_from_end() const {
    FileTransfer* furthest = nullptr;
    std::uint64_t most = 0;
    for (const Job& job : jobs_) {
      if (!job.attempt || job.transfer->kind() != Kind::download) continue;
      auto& download = static_cast<FileTransfer&>(*job.transfer);
      if (const std::uint64_t backlog = download.backlog(); backlog > most) {
        most = backlog;
        furthest = &download;
      }
    }
    return furthest;
  }

  /// Returns whether some job has more to do at once.
  bool advance_jobs() {
    bool is_busy = false;
    for (Job& job : jobs_) {
      if (const CURLcode code = job.attempt ? job.attempt->resume() : CURLE_OK; code != CURLE_OK) {
        conclude(job, code);
        is_busy = true;
      }
      if (!job.ended) guarded(job, [&] { is_busy |= job.transfer->advance(); });
      if (job.ended) detach(job);
    }
    return is_busy;
  }

  /// Returns whether there were any.
  bool conclude_finished_attempts() {
    bool has_concluded = false;
    int left = 0;
    while (const CURLMsg* message = curl_multi_info_read(multi_.get(), &left)) {
      const auto job = std::find_if(jobs_.begin(), jobs_.end(), [&](const Job& each) {
        return each.attempt && each.attempt->handle() == message->easy_handle;
      });
      if (message->msg != CURLMSG_DONE || job == jobs_.end()) continue;
      conclude(*job, message->data.result);
      has_concluded = true;
    }
    return has_concluded;
  }

  void conclude(Job& job, CURLcode code) {
    guarded(job, [&] {
      const Attempt::Outcome outcome = job.attempt->conclude(code);
      if (const auto* retryable = std::get_if<Attempt::RetryableError>(&outcome)) schedule_retry(job, *retryable);
      if (!std::holds_alternative<Attempt::Completed>(outcome)) return;
      job.ended = !job.transfer->continues();
      job.state = {};
    });
    detach(job);
  }

  void schedule_retry(Job& job, const Attempt::RetryableError& retryable) const {
    if (!job.transfer->wants_retry()) throw Error(retryable.error);
    // A trickle adds a few bytes with each attempt, and would otherwise be given all of them.
    const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - job.started).count();
    const bool is_fruitful = job.transfer->kept() > job.kept + static_cast<std::uint64_t>(seconds * slowest_rate);
    job.fruitless_attempts = is_fruitful ? 1 : job.fruitless_attempts + 1;
    job.kept = job.transfer->kept();
    if (++job.attempts >= max_attempts || job.fruitless_attempts > options_.retries) {
      throw Error(Failure::download, std::string(retryable.error.what()) + " (tried " +
                                         counted(static_cast<std::size_t>(job.attempts), "time") + ")")
          .with_hint(join(retryable.error.hints(), "; "));
    }
    job.transfer->meter().add_retry(retryable.summary);
    const std::chrono::milliseconds backoff = options_.first_backoff * (1 << (job.fruitless_attempts - 1));
    job.not_before = Clock::now() + std::max<std::chrono::milliseconds>(backoff, retryable.retry_after);
  }

  /// Runs one step of a job. If it throws, the job ends and the exception goes to those who wait for the transfer.
  template <class Step>
  static void guarded(Job& job, Step step) {
    try {
      step();
    } catch (...) {
      job.transfer->fail(std::current_exception());
      job.ended = true;
    }
  }

  void detach(Job& job) {
    if (job.attempt) curl_multi_remove_handle(multi_.get(), job.attempt->handle());
    job.attempt.reset();
  }

  const FetchOptions options_;
  Router router_;
  Link link_;
  std::unique_ptr<CURLM, CURLMcode (*)(CURLM*)> multi_{nullptr, curl_multi_cleanup};
  std::mutex mutex_;
  bool is_closed_ = false;
  std::list<Job> submitted_;
  std::list<Job> jobs_;  // Only the loop's thread touches these.
  std::jthread thread_;
};

Fetcher::Fetcher(FetchOptions options, std::function<NetworkSettings()> settings)
    : loop_(std::make_unique<Loop>(std::move(options), std::move(settings))) {}

Fetcher::~Fetcher() = default;

Pending Fetcher::get(Request request) {
  auto [transfer, pending] = make_memory_transfer(std::move(request));
  loop_->submit(transfer);
  return pending;
}

std::shared_ptr<Download> Fetcher::download(const Url& url, const fs::path& destination,
                                            const DownloadOptions& options) {
  return loop_->download(url, destination, options);
}

void Fetcher::add_channel(const Url& channel) {
  loop_->router().add_channel(channel);
}

void Fetcher::report_warnings(Reporter& reporter) {
  for (const std::string& warning : loop_->router().take_warnings()) reporter.warn(warning);
}

void Fetcher::close() {
  loop_->close();
}

const FetchOptions& Fetcher::options() const {
  return loop_->options();
}

}  // namespace gpuenv::fetch
