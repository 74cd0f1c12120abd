#include "gpuenv/binary/platform.hpp"

#include "gpuenv/base/platform.hpp"
#include "gpuenv/binary/elf.hpp"

namespace gpuenv::binary {

std::string platform_of(const fs::path& binary) {
  const os::File file = os::File::open(binary);
  if (binary.extension() == ".dll" || file.read_at(0, 2) == "MZ") return to_string(Platform::win_64);
  const std::optional<Processor> processor = read_processor(file);
  if (!processor) return "";
  if (*processor == Processor::x86_64) return to_string(Platform::linux_64);
  if (*processor == Processor::aarch64) return to_string(Platform::linux_aarch64);
  return *processor == Processor::ppc64 ? "linux-ppc64le" : "another processor";
}

}  // namespace gpuenv::binary
