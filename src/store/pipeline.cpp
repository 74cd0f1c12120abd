// From addresses to entries, in four overlapping stages:
//
//     the fetcher's thread   receives, hashes and appends to a spool file
//     a worker               follows that file as it grows, and unpacks into a staging directory
//     the same worker        compares the digest
//     any thread             flushes and renames whatever has passed, a batch at a time
//
// Memory is a few buffers a worker, whatever the size of a package. Bytes are unpacked before their
// digest is known, but only into a private directory, and nothing runs or is published until it is right.
#include "pipeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <utility>

#include "gpuenv/base/worker_pool.hpp"
#include "gpuenv/os/disk.hpp"
#include "gpuenv/os/process.hpp"
#include "gpuenv/os/system.hpp"
#include "partial_downloads.hpp"
#include "staging.hpp"

namespace gpuenv::store {
namespace {

using Clock = std::chrono::steady_clock;

/// Workers also wait for the network, so there are a few even on one core.
constexpr std::size_t min_workers = 4;
/// How many downloads may be ahead of the unpacking; each holds a file descriptor.
constexpr std::size_t window = 128;
/// What a kill can cost of finished work, against how often the filesystem is flushed.
constexpr std::chrono::seconds publish_interval{30};

struct Job {
  const Artifact* artifact = nullptr;
  fs::path spool;
  std::shared_ptr<fetch::Download> download;  // null before and after; guarded by the pipeline's mutex
  std::atomic<std::uint64_t> consumed{0};
  std::optional<Sha256> digest;  // set when it has passed; guarded likewise
  std::uint64_t received = 0;    // in the end
};

bool is_about_the_bytes(const Error& error) {
  return error.cause() == Cause::wrong_bytes;
}

class Pipeline {
 public:
  Pipeline(const std::vector<const Artifact*>& artifacts, const Store& store, fs::path home, fetch::Fetcher& fetcher)
      : store_(store), home_(std::move(home)), scratch_(store.scratch()), fetcher_(fetcher), jobs_(artifacts.size()) {
    for (std::size_t i = 0; i < jobs_.size(); ++i) jobs_[i].artifact = artifacts[i];
  }

  void run(Reporter& reporter) {
    foresee_space();
    std::exception_ptr failure;
    {
      for (std::size_t i = 0; i < window; ++i) start_next_download();
      WorkerPool pool(std::clamp(os::core_count(), min_workers, window), jobs_.size(),
                      [this](std::size_t index) { work(index); });
      try {
        while (!pool.wait_for(std::chrono::milliseconds(100))) {
          os::check_interrupt();
          reporter.progress(progress());
        }
        reporter.progress(progress());
      } catch (...) {
        failure = std::current_exception();
        cancel();
      }
    }
    reporter.end_progress();
    shelve_spools(home_, scratch_.path());
    os::check_interrupt();
    publish(home_, passed_);
    if (failure) std::rethrow_exception(failure);
    if (set_aside_) throw Error(*set_aside_);
  }

  [[nodiscard]] Sha256 digest(std::size_t index) const { return jobs_[index].digest.value(); }

 private:
  /// Unpacked, files are hardly ever smaller than their archive.
  void foresee_space() const {
    std::uint64_t bytes = 0;
    for (const Job& job : jobs_) bytes += job.artifact->size.value_or(0);
    os::require_room(scratch_.path(), bytes, "fetching " + counted(jobs_.size(), "file"));
  }

  [[nodiscard]] fs::path path_of(std::size_t index, const char* what) const {
    return scratch_.path() / fmt::format("{}.{}", index, what);
  }

  void start_next_download() {
    const std::lock_guard lock(mutex_);
    if (started_ == jobs_.size()) return;
    Job& job = jobs_[started_];
    const std::optional<Sha256>& sha256 = job.artifact->sha256;
    job.spool = sha256 && spooled_.insert(sha256->hex()).second ? take_spool(home_, scratch_.path(), *sha256)
                                                                : path_of(started_, "spool");
    job.download = fetcher_.download(job.artifact->url, job.spool, job.artifact->size);
    ++started_;
  }

  void cancel() {
    const std::lock_guard lock(mutex_);
    started_ = jobs_.size();
    cancelled_ = true;
    for (const Job& job : jobs_) {
      if (job.download) job.download->cancel();
    }
  }

  /// Null once cancelled.
  std::shared_ptr<fetch::Download> download_of(Job& job, bool afresh) {
    const std::lock_guard lock(mutex_);
    if (cancelled_) return nullptr;
    if (afresh) job.download = fetcher_.download(job.artifact->url, job.spool, job.artifact->size);
    return job.download;
  }

  /// Wrong bytes that came in several pieces get a second try, since the file may have changed in between.
  std::shared_ptr<fetch::Download> receive(Job& job, const fs::path& directory, bool afresh) {
    auto download = download_of(job, afresh);
    try {
      if (download) unpack_and_check(job, *download, directory);
      return download;
    } catch (const Error& error) {
      if (!is_about_the_bytes(error)) throw;
      download->cancel();
      fs::remove(job.spool);
      if (afresh || !download->was_resumed()) throw;
    }
    os::remove_tree(directory);
    return receive(job, directory, true);
  }

  void work(std::size_t index) {
    Job& job = jobs_[index];
    std::shared_ptr<fetch::Download> download;
    try {
      download = receive(job, path_of(index, "entry"), false);
    } catch (const Error& error) {
      give_up(*job.artifact, error);
    }
    start_next_download();
    if (!download) return;
    const Staged staged{path_of(index, "entry"), download->finish()};
    store_.claim(staged.sha256);
    fs::remove(job.spool);

    std::unique_lock lock(mutex_);
    job.digest = staged.sha256;
    job.received = download->received();
    job.download.reset();
    passed_.push_back(staged);
    if (Clock::now() - published_ < publish_interval) return;
    published_ = Clock::now();
    const std::vector<Staged> batch = std::exchange(passed_, {});
    lock.unlock();
    publish(home_, batch);
  }

  /// A mirror that lacks one file may have others that the next mirror lacks.
  void give_up(const Artifact& artifact, const Error& reason) {
    Error error = reason.within(fmt::format("{} from source '{}'", artifact.file, artifact.source));
    if (error.failure() == Failure::download) error = error.from_source(artifact.source);
    if (!artifact.has_fallback || (error.cause() != Cause::not_found && !is_about_the_bytes(error))) {
      throw Error(error);
    }
    const std::lock_guard lock(mutex_);
    if (!set_aside_) set_aside_ = error;
  }

  static void unpack_and_check(Job& job, fetch::Download& download, const fs::path& directory) {
    const auto read = [&](std::uint64_t offset, std::span<char> buffer) {
      // Unpacking can take far longer than the download, and wrong bytes are not worth it.
      if (download.received() == job.artifact->size) check_digest(*job.artifact, download);
      const std::size_t count = download.read(offset, buffer);
      job.consumed = std::max(job.consumed.load(), offset + count);
      return count;
    };
    const auto size = [&] {
      download.finish();
      return download.received();
    };
    try {
      stage({read, size}, job.artifact->file, directory);
    } catch (const Error& error) {
      // Wrong bytes are the likelier cause of a damaged archive, and the more useful message.
      if (error.failure() == Failure::download) check_digest(*job.artifact, download);
      throw;
    }
    check_digest(*job.artifact, download);
  }

  static void check_digest(const Artifact& artifact, fetch::Download& download) {
    const Sha256 found = download.finish();
    if (!artifact.sha256 || found == *artifact.sha256) return;
    throw Error(Failure::download, "the file has the wrong SHA-256")
        .with_cause(Cause::wrong_bytes)
        .with_details({"expected " + artifact.sha256->hex(),
                       fmt::format("received {} ({} bytes)", found.hex(), download.received())})
        .with_hint("the source has other bytes than were locked: try another mirror, or check the lock's history");
  }

  std::vector<FileProgress> progress() {
    using Stage = FileProgress::Stage;
    const std::lock_guard lock(mutex_);
    std::vector<FileProgress> files;
    for (const Job& job : jobs_) {
      const std::uint64_t received = job.download ? job.download->received() : job.received;
      const std::uint64_t size = job.artifact->size.value_or(job.received);
      const Stage stage = job.digest         ? Stage::done
                          : received == 0    ? Stage::waiting
                          : received == size ? Stage::unpacking
                                             : Stage::downloading;
      files.push_back({job.artifact->file, size, received, job.digest ? received : job.consumed.load(), stage});
    }
    return files;
  }

  const Store& store_;
  const fs::path home_;
  const os::ScopedDirectory scratch_;
  fetch::Fetcher& fetcher_;
  std::mutex mutex_;
  std::vector<Job> jobs_;
  std::size_t started_ = 0;
  bool cancelled_ = false;
  std::set<std::string> spooled_;
  std::optional<Error> set_aside_;
  std::vector<Staged> passed_;
  Clock::time_point published_ = Clock::now();
};

}  // namespace

std::vector<Sha256> run_pipeline(const std::vector<const Artifact*>& artifacts, const Store& store,
                                 const fs::path& home, fetch::Fetcher& fetcher, Reporter& reporter) {
  if (artifacts.empty()) return {};
  Pipeline pipeline(artifacts, store, home, fetcher);
  pipeline.run(reporter);
  std::vector<Sha256> digests;
  for (std::size_t i = 0; i < artifacts.size(); ++i) digests.push_back(pipeline.digest(i));
  return digests;
}

}  // namespace gpuenv::store
