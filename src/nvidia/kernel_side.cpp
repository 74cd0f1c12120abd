#include "gpuenv/nvidia/kernel_side.hpp"

#include "gpuenv/base/text.hpp"
#include "gpuenv/os/files.hpp"

namespace gpuenv::nvidia {

KernelSide read_kernel_side(const fs::path& root) {
  KernelSide side;
  // The file's first line looks like this:
  //     NVRM version: NVIDIA UNIX x86_64 Kernel Module  535.104.05  Sat Aug 19 01:15:15 UTC 2023
  const std::string text = os::try_read_file(root / "proc/driver/nvidia/version").value_or("");
  for (const std::string& word : words(cut(text, "\n").first)) {
    if (const auto version = NumericVersion::parse(word); version && version->size() > 1 && !side.module) {
      side.module = version;
    }
  }
  constexpr std::string_view nvidia = "0x10de";
  constexpr std::string_view display_controller = "0x03";
  for (const fs::path& device : os::list_if_readable(root / "sys/bus/pci/devices")) {
    side.has_card = side.has_card || (os::try_read_file(device / "vendor").value_or("").starts_with(nvidia) &&
                                      os::try_read_file(device / "class").value_or("").starts_with(display_controller));
  }
  return side;
}

}  // namespace gpuenv::nvidia
