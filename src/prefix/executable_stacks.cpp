// From 2.41, glibc refuses to dlopen a library that asks for an executable stack. Many older wheels ask for
// one by accident, through an assembly file that lacks a note.
#include "executable_stacks.hpp"

#include "gpuenv/binary/elf.hpp"
#include "gpuenv/binary/loader.hpp"
#include "gpuenv/os/system.hpp"

namespace gpuenv::prefix {

void clear_executable_stacks(Linker& linker, const lock::Target& target) {
  const NumericVersion strict = NumericVersion::of(2, 41);
  if (os::glibc_version() < strict && target.host.glibc < strict) return;
  for (const auto& [path, file] : linker.files()) {
    if (file.is_link || !contains(path.substr(directory_of(path).size()), binary::Loader::native().library_suffix)) {
      continue;
    }
    if (const auto patch = binary::executable_stack_patch(linker.root() / path)) {
      linker.patch(std::string(path), patch->offset, patch->bytes);
    }
  }
}

}  // namespace gpuenv::prefix
