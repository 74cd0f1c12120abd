#include "staging.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/archive/makeself.hpp"
#include "gpuenv/archive/unpack.hpp"
#include "gpuenv/nvidia/redist.hpp"
#include "gpuenv/os/disk.hpp"
#include "gpuenv/os/files.hpp"

namespace gpuenv::store {
namespace {

constexpr std::string_view index_header = "gpuenv-store 1 ";

/// A URL such as GitHub's /zipball/main has no ending.
archive::Format format_of(std::string_view file, const archive::Source& source) {
  if (file.ends_with(".conda")) return archive::Format::zip_of_tars;
  if (file.ends_with(".whl") || file.ends_with(".zip")) return archive::Format::zip;
  const bool is_zip = !contains(file, ".tar") && !file.ends_with(".tgz") && source.read_exactly(0, 4) == "PK\3\4";
  return is_zip ? archive::Format::zip : archive::Format::tar;
}

}  // namespace

fs::path entry_directory(const fs::path& home, const Sha256& sha256) {
  return home / "store" / sha256.hex();
}

bool is_entry(const fs::path& directory) {
  try {
    return Sha256::parse(directory.filename().native()) &&
           os::File::open(directory / "index").read_at(0, index_header.size()) == index_header;
  } catch (const Error&) {
    return false;
  }
}

Entry read_entry(const fs::path& directory, const Sha256& sha256) {
  const std::string index = os::read_file(directory / "index");
  const auto damaged = [&] {
    return Error(Failure::other, "cannot read the store entry " + directory.string())
        .with_hint("'gpuenv create --rebuild' fetches it again");
  };
  auto [line, rest] = cut(index, "\n");
  if (!line.starts_with(index_header)) throw damaged();
  Entry entry{sha256, parse_unsigned(line.substr(index_header.size())).value_or(0), directory / "files"};
  while (!rest.empty()) {
    std::tie(line, rest) = cut(rest, "\n");
    const auto [size, path] = cut(cut(line, " ").second, " ");
    if (path.empty()) throw damaged();
    entry.members.push_back(
        {std::string(path), static_cast<archive::Member::Type>(line.front()), parse_unsigned(size).value_or(0)});
  }
  return entry;
}

void write_index(const fs::path& directory, std::uint64_t size, const std::vector<archive::Member>& members) {
  std::string index = fmt::format("{}{}\n", index_header, size);
  for (const archive::Member& member : members) {
    index += fmt::format("{} {} {}\n", static_cast<char>(member.type), member.size, member.path);
  }
  os::write_file(directory / "index", index, os::Access::read_only);
}

bool is_read_in_order(std::string_view file) {
  return file.ends_with(".whl") || file.ends_with(".conda");
}

void stage(const archive::Source& source, const std::string& file, const fs::path& directory) {
  fs::create_directory(directory);
  const std::vector<archive::Member> members =
      file.ends_with(".run")
          ? archive::unpack_some(archive::makeself_payload(source), nvidia::is_of_the_toolkit, directory / "files")
          : archive::unpack(source, format_of(file, source), directory / "files");
  write_index(directory, source.size(), members);
}

void publish(const fs::path& home, const std::vector<Staged>& entries) {
  if (entries.empty()) return;
  fs::create_directories(home / "store");
  std::vector<fs::path> trees(entries.size());
  std::ranges::transform(entries, trees.begin(), &Staged::directory);
  os::sync_trees(home / "store", trees);
  for (const Staged& entry : entries) {
    const fs::path directory = entry_directory(home, entry.sha256);
    std::error_code problem;
    fs::rename(entry.directory, directory, problem);
    // The rename fails if another process has published the same entry first, which is just as good.
    if (problem && !fs::exists(directory)) {
      throw Error(Failure::other, fmt::format("cannot create {}: {}", directory.string(), problem.message()))
          .with_hint(os::disk_hint(problem.value()));
    }
  }
  os::File::open(home / "store").sync();
}

}  // namespace gpuenv::store
