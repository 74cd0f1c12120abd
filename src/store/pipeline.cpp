// The pipeline turns URLs into entries in four overlapping stages:
//
//     1. The fetcher's thread receives a file and hashes it. It appends the bytes to a partial download, or hands them
//        on in memory if the link is fast.
//     2. A worker reads them as they come, and unpacks them into a staging directory.
//     3. The same worker compares the digest.
//     4. The publisher syncs and renames the entries that have passed, a batch at a time.
//
// Each worker needs only a few buffers, whatever the size of a package. Bytes are unpacked before their digest is
// known, but only into a private directory, and nothing is run or published until the digest is right.
#include "pipeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <utility>

#include "gpuenv/base/waits.hpp"
#include "gpuenv/base/worker_pool.hpp"
#include "gpuenv/os/disk.hpp"
#include "gpuenv/os/interrupts.hpp"
#include "gpuenv/os/limits.hpp"
#include "partial_downloads.hpp"
#include "publisher.hpp"
#include "staging.hpp"

namespace gpuenv::store {
namespace {

/// This many downloads may be ahead of the unpacking. Each of them holds a file descriptor.
constexpr std::size_t window = 128;

struct Job {
  const Artifact* artifact = nullptr;
  fs::path partial;
  fetch::DownloadOptions options;
  std::atomic<std::uint64_t> consumed{0};
  // The pipeline's mutex guards the rest.
  std::shared_ptr<fetch::Download> download;  // This is null before the download starts and once the job has passed.
  std::optional<Sha256> digest;               // This and `received` are set once the job has passed.
  std::uint64_t received = 0;
};

bool is_about_the_bytes(const Error& error) {
  return error.cause() == Cause::wrong_bytes;
}

fetch::DownloadOptions options_for(const Artifact& artifact) {
  // Another digest is computed in a second reading.
  return {.size = artifact.size,
          .allows_ranges = artifact.sha256 || artifact.other_digest,
          .allows_streaming = artifact.sha256 && is_read_in_order(artifact.file)};
}

void check_other_digest(const Digest& expected, fetch::Download& download) {
  std::string buffer(1U << 20U, '\0');
  std::uint64_t offset = 0;
  const Digest found = Digest::of(expected.algorithm, [&] {
    const std::size_t count = download.read(offset, buffer);
    offset += count;
    return std::string_view(buffer.data(), count);
  });
  if (found == expected) return;
  throw Error(Failure::download, "the file has the wrong " + upper(expected.algorithm))
      .with_cause(Cause::wrong_bytes)
      .with_details({"expected " + expected.hex, fmt::format("received {} ({} bytes)", found.hex, offset)})
      .with_hint("the server has other bytes than its link promises: try another mirror");
}

class Pipeline {
 public:
  Pipeline(const std::vector<const Artifact*>& artifacts, fs::path home, Claims& claims, fetch::Fetcher& fetcher)
      : home_(std::move(home)),
        claims_(claims),
        scratch_(os::ScopedDirectory::temporary(temporary_directory(home_))),
        fetcher_(fetcher),
        jobs_(artifacts.size()) {
    for (std::size_t i = 0; i < jobs_.size(); ++i) jobs_[i].artifact = artifacts[i];
  }

  void run(Reporter& reporter) {
    require_room();
    std::exception_ptr failure;
    {
      for (std::size_t i = 0; i < window; ++i) start_next_download();
      // Each running download has a worker, or else its bytes would pile up to be unpacked after the last one has come.
      WorkerPool pool(std::clamp(os::core_count(), fetcher_.options().downloads, window));
      try {
        pool.add_each(jobs_.size(), [this](std::size_t index) { work(index); });
        pool.drain([&] {
          os::check_interrupt();
          publisher_.poll();
          reporter.progress(progress());
        });
        reporter.progress(progress());
      } catch (...) {
        failure = std::current_exception();
        cancel();  // This wakes the workers that wait for bytes, so that the pool's destructor can end.
      }
    }
    reporter.end_progress();
    keep_partial_downloads(home_, scratch_.path());
    os::check_interrupt();
    publisher_.finish();
    if (failure) std::rethrow_exception(failure);
    if (set_aside_) throw Error(*set_aside_);
  }

  [[nodiscard]] Sha256 digest(std::size_t index) const { return jobs_[index].digest.value(); }

 private:
  /// Fails early if the archives alone would not fit, since unpacked files are hardly ever smaller than their archive.
  void require_room() const {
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
    // If two artifacts have one digest, only the first takes over the partial download.
    job.partial = sha256 && resumable_.insert(sha256->hex()).second
                      ? take_partial_download(home_, scratch_.path(), *sha256)
                      : path_of(started_, "spool");
    job.options = options_for(*job.artifact);
    job.download = fetcher_.download(job.artifact->url, job.partial, job.options);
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

  /// Returns the job's download, or a new one if `again` is set. Returns null once the pipeline is cancelled.
  std::shared_ptr<fetch::Download> download_of(Job& job, bool again) {
    const std::lock_guard lock(mutex_);
    if (cancelled_) return nullptr;
    if (again) job.download = fetcher_.download(job.artifact->url, job.partial, job.options);
    return job.download;
  }

  /// Unpacks a download into `directory`. If wrong bytes came from several responses, the file may have changed on the
  /// server in between, so it is fetched once more from the start and on one connection.
  std::shared_ptr<fetch::Download> receive(Job& job, const fs::path& directory) {
    for (bool again = false, is_afresh = false;; again = true) {
      auto download = download_of(job, again);
      try {
        if (download) unpack_and_check(job, *download, directory);
        return download;
      } catch (const Error& error) {
        if (download->needs_disk()) {
          job.options.allows_streaming = false;
        } else {
          if (!is_about_the_bytes(error)) throw;
          discard(job, *download);
          if (std::exchange(is_afresh, true) || !download->was_resumed()) throw;
          job.options.allows_ranges = false;
        }
      }
      os::remove_tree(directory);
    }
  }

  static void discard(const Job& job, fetch::Download& download) {
    download.cancel();
    // On Windows a removed file may keep its name for as long as it is open.
    const fs::path aside = os::staged_sibling(job.partial);
    if (fs::exists(job.partial)) fs::rename(job.partial, aside);
    fs::remove(aside);
  }

  void work(std::size_t index) {
    Job& job = jobs_[index];
    const AwaitedSource awaited(job.artifact->source);
    std::shared_ptr<fetch::Download> download;
    try {
      download = receive(job, path_of(index, "entry"));
    } catch (const Error& error) {
      give_up(*job.artifact, error);
    }
    start_next_download();
    if (!download) return;
    const Staged staged{path_of(index, "entry"), download->finish()};
    claims_.add(staged.sha256);
    fs::remove(job.partial);
    publisher_.add(staged);

    const std::lock_guard lock(mutex_);
    job.digest = staged.sha256;
    job.received = download->received();
    job.download.reset();
  }

  /// Throws the error of an artifact, or sets it aside until the end if the source's next mirror may have the file. The
  /// other downloads then go on, because this mirror may have files that the next one lacks.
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
      // Unpacking can take far longer than the download, so the digest is checked as soon as it is known.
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
      // A wrong digest is the likelier cause of a damaged archive, and makes the more useful message.
      if (error.failure() == Failure::download) check_digest(*job.artifact, download);
      throw;
    }
    check_digest(*job.artifact, download);
  }

  static void check_digest(const Artifact& artifact, fetch::Download& download) {
    const Sha256 found = download.finish();
    if (!artifact.sha256 && artifact.other_digest) check_other_digest(*artifact.other_digest, download);
    if (!artifact.sha256 || found == *artifact.sha256) return;
    throw Error(Failure::download, "the file has the wrong SHA-256")
        .with_cause(Cause::wrong_bytes)
        .with_details({"expected " + artifact.sha256->hex(),
                       fmt::format("received {} ({} bytes)", found.hex(), download.received())})
        .with_hint("the source has other bytes than were locked: try another mirror, or check the lockfile's history");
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

  const fs::path home_;
  Claims& claims_;
  const os::ScopedDirectory scratch_;
  fetch::Fetcher& fetcher_;
  std::mutex mutex_;
  std::vector<Job> jobs_;
  std::size_t started_ = 0;
  bool cancelled_ = false;
  std::set<std::string> resumable_;
  std::optional<Error> set_aside_;
  Publisher publisher_{home_};
};

}  // namespace

std::vector<Sha256> run_pipeline(const std::vector<const Artifact*>& artifacts, const fs::path& home, Claims& claims,
                                 fetch::Fetcher& fetcher, Reporter& reporter) {
  if (artifacts.empty()) return {};
  Pipeline pipeline(artifacts, home, claims, fetcher);
  pipeline.run(reporter);
  std::vector<Sha256> digests;
  for (std::size_t i = 0; i < artifacts.size(); ++i) digests.push_back(pipeline.digest(i));
  return digests;
}

}  // namespace gpuenv::store
