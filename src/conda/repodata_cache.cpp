// A repodata, rewritten so that a package's records can be read without the rest:
//
//     gpuenv-repodata 1 <size of the heading> <size of the records>
//     <validator>
//     <base URL>
//     <name> <offset> <size>      a line a package, sorted
//     <file>\0<JSON>\0            each record, grouped by package
#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/conda/repodata.hpp"
#include "gpuenv/os/files.hpp"

namespace gpuenv::conda {
namespace {

constexpr std::string_view magic = "gpuenv-repodata 1 ";
constexpr std::size_t write_size = 1U << 20U;

}  // namespace

void Repodata::save(const fs::path& path, const std::string& validator) const {
  if (contains(validator + base_url_, "\n")) return;
  Strings sorted = names();
  std::erase_if(sorted, [](const std::string& name) { return !is_word(name, "-_.+!="); });
  std::sort(sorted.begin(), sorted.end());
  std::string heading = validator + "\n" + base_url_ + "\n";
  std::uint64_t total = 0;
  for (const std::string& name : sorted) {
    std::uint64_t size = 0;
    for (const Place& place : places_.at(name)) size += place.file.size() + place.length + 2;
    heading += fmt::format("{} {} {}\n", name, total, size);
    total += size;
  }
  fs::create_directories(path.parent_path());
  const os::ScopedDirectory directory = os::ScopedDirectory::temporary(path.parent_path());
  os::File file = os::File::create(directory.path() / "new");
  std::string pending = fmt::format("{}{} {}\n{}", magic, heading.size(), total, heading);
  for (const std::string& name : sorted) {
    for (const Place& place : places_.at(name)) {
      pending.append(place.file).append(1, '\0').append(json_, place.offset, place.length).append(1, '\0');
    }
    if (pending.size() < write_size) continue;
    file.write(pending);
    pending.clear();
  }
  file.write(pending);
  fs::rename(directory.path() / "new", path);
}

std::optional<Repodata> Repodata::open(const fs::path& path, const std::string& subdir) {
  if (std::error_code unreadable; !fs::is_regular_file(path, unreadable)) return std::nullopt;
  const auto file = std::make_shared<os::File>(os::File::open(path));
  const std::string start = file->read_at(0, 64);
  const std::string_view line = cut(start, "\n").first;
  const auto [first, second] = cut(cut(line, magic).second, " ");
  const auto heading_size = parse_unsigned(first);
  const auto records_size = parse_unsigned(second);
  // One that a power failure cut short is a miss.
  if (!heading_size || !records_size || *heading_size > file->size() ||
      line.size() + 1 + *heading_size + *records_size != file->size()) {
    return std::nullopt;
  }
  Repodata repodata("", subdir, "");
  const std::string heading = file->read_at(line.size() + 1, *heading_size);
  const auto [validator, rest] = cut(heading, "\n");
  repodata.base_url_ = cut(rest, "\n").first;
  repodata.saved_ = {file, line.size() + 1 + *heading_size, std::string(validator),
                     std::string(cut(rest, "\n").second)};
  return repodata;
}

std::string Repodata::saved_records(const std::string& name) const {
  const std::string_view table = saved_.table;
  for (std::size_t low = 0, high = table.size(); low < high;) {
    const std::size_t middle = (low + high) / 2;
    const std::size_t begin = middle == low ? low : std::max(low, table.rfind('\n', middle - 1) + 1);
    const std::string_view line = cut(table.substr(begin), "\n").first;
    const auto [found, place] = cut(line, " ");
    if (found == name) {
      return saved_.file->read_at(saved_.start + parse_unsigned(cut(place, " ").first).value_or(0),
                                  std::min(parse_unsigned(cut(place, " ").second).value_or(0), saved_.file->size()));
    }
    if (found < name) {
      low = begin + line.size() + 1;
    } else {
      high = begin;
    }
  }
  return "";
}

}  // namespace gpuenv::conda
