// From 2.41, glibc refuses to dlopen a library that asks for an executable stack. Many older wheels ask for
// one by accident, through an assembly file that lacks a note.
#include "gpuenv/gpu/elf.hpp"
#include "gpuenv/os/system.hpp"
#include "installers.hpp"

namespace gpuenv::prefix {

void clear_executable_stacks(Placer& placer, const lock::Target& target) {
  const Dotted strict = Dotted::of(2, 41);
  if (os::glibc_version() < strict && target.host.glibc < strict) return;
  for (const auto& [path, file] : placer.inventory()) {
    if (file.is_link || !contains(fs::path(path).filename().native(), ".so")) continue;
    if (const auto patch = gpu::executable_stack_patch(placer.root() / path)) {
      placer.patch(path, patch->offset, patch->bytes);
    }
  }
}

}  // namespace gpuenv::prefix
