// Entries that come from parts of one file.
#include <algorithm>

#include "gpuenv/base/worker_pool.hpp"
#include "gpuenv/os/disk.hpp"
#include "gpuenv/os/process.hpp"
#include "gpuenv/os/system.hpp"
#include "staging.hpp"

namespace gpuenv::store {
namespace {

/// Hashes what the unpacker reads, and then whatever that has left.
void stage_slice(const os::File& file, const Slice& slice, const fs::path& directory) {
  Hasher hasher;
  std::uint64_t hashed = 0;
  const auto read = [&](std::uint64_t offset, std::span<char> buffer) {
    os::check_interrupt();
    const std::uint64_t left = slice.size - std::min(offset, slice.size);
    const std::size_t count =
        file.read_at(slice.offset + offset, buffer.first(std::min<std::uint64_t>(buffer.size(), left)));
    if (offset <= hashed && hashed < offset + count) {
      hasher.update(std::string_view(buffer.data(), count).substr(hashed - offset));
      hashed = offset + count;
    }
    return count;
  };
  stage({read, [&] { return slice.size; }}, "part.tar.zst", directory);
  for (std::string rest(4096, '\0'); read(hashed, rest) > 0;) continue;
  if (hasher.finish() != slice.sha256) throw Error(Failure::download, "it has the wrong SHA-256");
}

}  // namespace

void Store::add_slices(const fs::path& file, std::vector<Slice> slices) const {
  if (slices.empty()) return;
  std::stable_sort(slices.begin(), slices.end(), [](const Slice& a, const Slice& b) { return a.size > b.size; });
  const os::File input = os::File::open(file);
  const os::ScopedDirectory directory = scratch();
  std::vector<Staged> staged;
  std::uint64_t bytes = 0;
  for (const Slice& slice : slices) {
    claim(slice.sha256);
    staged.push_back({directory.path() / std::to_string(staged.size()), slice.sha256});
    bytes += slice.size;
  }
  os::require_room(directory.path(), bytes, "unpacking " + file.filename().string());
  WorkerPool pool(os::core_count() + 1, slices.size(), [&](std::size_t i) {
    try {
      stage_slice(input, slices[i], staged[i].directory);
    } catch (const Error& error) {
      throw error.within(slices[i].name + " in " + file.string());
    }
  });
  while (!pool.wait_for(std::chrono::milliseconds(100))) os::check_interrupt();
  publish(home_, staged);
}

}  // namespace gpuenv::store
