#include "gpuenv/interop/pack.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "gpuenv/archive/tar_writer.hpp"
#include "gpuenv/os/user_files.hpp"

namespace gpuenv::interop {
namespace {

constexpr std::string_view magic = "gpuenv-pack ";
constexpr std::uint64_t format_version = 1;
constexpr std::size_t trailer_size = 20;
constexpr std::uint64_t largest_table = 128'000'000;

}  // namespace

std::uint64_t write_pack(const fs::path& file, const lock::Lockfile& lock, const prefix::EntryOf& entry_of) {
  std::uint64_t size = 0;  // The bytes are counted, since the file may be a pipe.
  os::save_file_by(file, [&](os::File& out) {
    const auto write = [&](std::string_view bytes) {
      out.write(bytes);
      size += bytes.size();
    };
    write(fmt::format("{}{}\n", magic, format_version));
    Value parts = Value::list();
    for (const lock::Package& package : lock.targets.at(0).packages) {
      const store::Entry entry = entry_of(package);
      const std::uint64_t offset = size;
      Hasher hasher;
      archive::write_tar_zst(entry.root, entry.members, [&](std::string_view bytes) {
        hasher.update(bytes);
        write(bytes);
      });
      parts.push(Value::map().set("offset", offset).set("size", size - offset).set("sha256", hasher.finish().hex()));
    }
    const Value table =
        Value::map().set("format", format_version).set("lock", lock::format_lockfile(lock)).set("parts", parts);
    write(fmt::format("{}{:0{}}", to_json(table), size, trailer_size));
  });
  return size;
}

bool Pack::is_one(const fs::path& file) {
  std::error_code missing;
  return fs::is_regular_file(file, missing) && os::File::open(file).read_at(0, magic.size()) == magic;
}

Pack::Pack(fs::path file) : file_(std::move(file)) {
  const os::File input = os::File::open(file_);
  const std::string name = file_.string();
  if (parse_unsigned(cut(input.read_at(magic.size(), 20), "\n").first).value_or(0) > format_version) {
    throw Error(Failure::input, "this pack is from a newer gpuenv").at({name}).with_hint("upgrade gpuenv");
  }
  const std::uint64_t end = input.size() - std::min<std::uint64_t>(input.size(), trailer_size);
  const auto start = parse_unsigned(input.read_at(end, trailer_size));
  if (!start || *start > end || end - *start > largest_table) {
    throw Error(Failure::download, "this pack is cut short or damaged").at({name}).with_hint("copy it again");
  }
  const Value table = parse_json(input.read_at(*start, end - *start), name);
  lock_ = lock::parse_lockfile(parse_yaml(table.required("lock").text(), name));
  const auto& packages = lock_.targets.front().packages;
  if (lock_.targets.size() != 1 || table["parts"].items().size() != packages.size()) {
    throw table.error("its parts are not those of its lockfile");
  }
  for (const Value& part : table["parts"].items()) {
    parts_.push_back({packages[parts_.size()].file, part.required("offset").number(), part.required("size").number(),
                      part.required("sha256").parsed<Sha256>("a SHA-256 digest")});
  }
}

Sha256 Pack::entry_of(const store::Store& store, const lock::Package& package) const {
  if (!package.is_built() && store.contains(package.sha256)) return package.sha256;
  const auto& packages = lock_.targets.front().packages;
  const auto found = std::ranges::find(packages, package.file, &lock::Package::file);
  return parts_.at(static_cast<std::size_t>(found - packages.begin())).sha256;
}

prefix::EntryOf Pack::unpack(const store::Store& store) const {
  const auto& packages = lock_.targets.front().packages;
  std::map<std::string, Sha256> entries;
  std::vector<store::Slice> needed;
  for (std::size_t i = 0; i < packages.size(); ++i) {
    const Sha256& entry = entries[packages[i].file] = entry_of(store, packages[i]);
    if (!store.contains(entry)) needed.push_back(parts_[i]);
  }
  store.add_slices(file_, std::move(needed));
  return [store, entries](const lock::Package& package) { return store.open(entries.at(package.file)); };
}

}  // namespace gpuenv::interop
