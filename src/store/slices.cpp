#include "slices.hpp"

#include <algorithm>

#include "gpuenv/base/worker_pool.hpp"
#include "gpuenv/os/disk.hpp"
#include "gpuenv/os/interrupts.hpp"
#include "gpuenv/os/limits.hpp"

namespace gpuenv::store {
namespace {

/// Unpacks one slice and checks its digest in the same pass. The bytes that the unpacker leaves unread are hashed last.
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

std::vector<Staged> stage_slices(const fs::path& file, std::vector<Slice> slices, const fs::path& scratch) {
  std::stable_sort(slices.begin(), slices.end(), [](const Slice& a, const Slice& b) { return a.size > b.size; });
  const os::File input = os::File::open(file);
  std::vector<Staged> staged;
  std::uint64_t bytes = 0;
  for (const Slice& slice : slices) {
    staged.push_back({scratch / std::to_string(staged.size()), slice.sha256});
    bytes += slice.size;
  }
  os::require_room(scratch, bytes, "unpacking " + file.filename().string());
  const auto stage_one = [&](std::size_t i) {
    try {
      stage_slice(input, slices[i], staged[i].directory);
    } catch (const Error& error) {
      throw error.within(slices[i].name + " in " + file.string());
    }
  };
  parallel_for(os::core_count() + 1, slices.size(), stage_one, os::check_interrupt);
  return staged;
}

}  // namespace gpuenv::store
