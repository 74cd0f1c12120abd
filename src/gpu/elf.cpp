#include "gpuenv/gpu/elf.hpp"

#include <elf.h>

#include <cstddef>
#include <cstring>
#include <optional>

namespace gpuenv::gpu {
namespace {

template <class Struct>
std::optional<Struct> read_struct(const os::File& file, std::uint64_t offset) {
  if (offset > file.size()) return std::nullopt;
  const std::string bytes = file.read_at(offset, sizeof(Struct));
  if (bytes.size() != sizeof(Struct)) return std::nullopt;
  Struct value{};
  std::memcpy(&value, bytes.data(), sizeof value);
  return value;
}

std::string read_name(const os::File& file, std::uint64_t offset) {
  constexpr std::size_t longest_name = 128;
  std::string name = offset > file.size() ? "" : file.read_at(offset, longest_name);
  return name.substr(0, name.find('\0'));
}

std::optional<Elf64_Ehdr> read_header(const os::File& file) {
  const auto header = read_struct<Elf64_Ehdr>(file, 0);
  const bool is_elf = header && std::memcmp(header->e_ident, ELFMAG, SELFMAG) == 0;
  return is_elf && header->e_ident[EI_CLASS] == ELFCLASS64 ? header : std::nullopt;
}

}  // namespace

std::optional<Patch> executable_stack_patch(const fs::path& library) {
  const os::File file = os::File::open(library);
  const auto header = read_header(file);
  for (std::uint64_t index = 0; header && index < header->e_phnum; ++index) {
    const std::uint64_t at = header->e_phoff + index * header->e_phentsize;
    const auto segment = read_struct<Elf64_Phdr>(file, at);
    if (!segment || segment->p_type != PT_GNU_STACK || (segment->p_flags & PF_X) == 0) continue;
    // Every platform here is little-endian, so the flags are in the field's first byte.
    return Patch{at + offsetof(Elf64_Phdr, p_flags), std::string(1, static_cast<char>(segment->p_flags ^ PF_X))};
  }
  return std::nullopt;
}

std::set<std::string> defined_symbol_versions(const fs::path& library) {
  const os::File file = os::File::open(library);
  const auto header = read_header(file);
  if (!header) return {};
  const auto section = [&](std::uint64_t index) {
    return read_struct<Elf64_Shdr>(file, header->e_shoff + index * header->e_shentsize);
  };

  std::set<std::string> versions;
  for (std::uint64_t index = 0; index < header->e_shnum; ++index) {
    const auto definitions = section(index);
    const auto names =
        definitions && definitions->sh_type == SHT_GNU_verdef ? section(definitions->sh_link) : std::nullopt;
    if (!names) continue;
    std::uint64_t at = definitions->sh_offset;
    while (const auto definition = read_struct<Elf64_Verdef>(file, at)) {
      const auto first_name = read_struct<Elf64_Verdaux>(file, at + definition->vd_aux);
      if (first_name && (definition->vd_flags & VER_FLG_BASE) == 0) {
        versions.insert(read_name(file, names->sh_offset + first_name->vda_name));
      }
      if (definition->vd_next == 0) break;
      at += definition->vd_next;
    }
  }
  return versions;
}

}  // namespace gpuenv::gpu
