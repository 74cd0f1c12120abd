#include "gpuenv/store/collection.hpp"

#include <thread>

#include "gpuenv/base/error.hpp"
#include "gpuenv/os/process.hpp"

namespace gpuenv::store {
namespace {

constexpr std::chrono::minutes longest_collection{2};

fs::path marks_directory(const fs::path& home) {
  return home / "collecting";
}

/// A collection is waited for twice as long as it may last, which leaves room for the clocks of two hosts to differ.
bool is_under_way(const fs::path& mark) {
  std::error_code gone;
  const auto written = fs::last_write_time(mark, gone);
  return !gone && os::maker_of(mark) && !os::is_orphaned(mark) &&
         fs::file_time_type::clock::now() - written < 2 * longest_collection;
}

}  // namespace

Collection::Collection(const fs::path& home) : mark_(os::ScopedDirectory::temporary(marks_directory(home))) {
  os::ScopedDirectory::sweep(marks_directory(home));
}

void Collection::require_in_force() const {
  if (std::chrono::system_clock::now() - started_ < longest_collection) return;
  throw Error(Failure::other, "garbage collection was held up for too long to go on safely").with_hint("run it again");
}

void await_collections(const fs::path& home) {
  for (const fs::path& mark : os::list_if_readable(marks_directory(home))) {
    while (is_under_way(mark)) {
      os::check_interrupt();
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  }
}

}  // namespace gpuenv::store
