#include "gpuenv/archive/source.hpp"

#include "damaged.hpp"

namespace gpuenv::archive {

Source Source::of(const os::File& file) {
  return {[&file](std::uint64_t offset, std::span<char> buffer) { return file.read_at(offset, buffer); },
          [&file] { return file.size(); }};
}

std::string Source::read_exactly(std::uint64_t offset, std::size_t length) const {
  std::string bytes(length, '\0');
  for (std::size_t filled = 0; filled < length;) {
    const std::size_t count = read(offset + filled, std::span(bytes).subspan(filled));
    if (count == 0) throw damaged("it is cut short");
    filled += count;
  }
  return bytes;
}

}  // namespace gpuenv::archive
