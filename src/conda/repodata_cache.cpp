#include "repodata_cache.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gpuenv::conda {
namespace {

constexpr std::string_view first_line = "gpuenv-repodata 3\n";
constexpr std::string_view second_magic = "gpuenv-repodata 2 ";
constexpr std::string_view first_magic = "gpuenv-repodata 1 ";
constexpr std::string_view separator("\0", 1);
constexpr std::uint64_t longest_line_of_sizes = 64;

struct Layout {
  std::uint64_t records_offset;
  std::uint64_t heading_offset;
  std::uint64_t heading_size;
};

/// The file is not synced, so a power failure may have cut it short. It then has no layout.
std::optional<Layout> layout_of(const Spool& file, std::string_view start) {
  const std::uint64_t size = file.size();
  const bool is_current = start.starts_with(first_line);
  std::string line(cut(start, "\n").first);
  if (is_current) {
    const std::string end = file.read(size - std::min(size, longest_line_of_sizes), longest_line_of_sizes);
    const Strings lines = split(end, '\n');
    if (lines.size() < 2 || !end.ends_with('\n')) return std::nullopt;
    line = lines[lines.size() - 2];
  } else if (!start.starts_with(second_magic) && !start.starts_with(first_magic)) {
    return std::nullopt;
  }
  const auto [left, right] = cut(std::string_view(line).substr(is_current ? 0 : second_magic.size()), " ");
  const auto first = parse_unsigned(left);
  const auto second = parse_unsigned(right);
  const std::uint64_t framing = line.size() + 1 + (is_current ? first_line.size() : 0);
  if (!first || !second || std::max(*first, *second) > size || framing + *first + *second != size) return std::nullopt;
  if (is_current) return Layout{first_line.size(), first_line.size() + *first, *second};
  return Layout{framing + *first, framing, *first};
}

/// Returns the name in "name-version-build.conda". The name may hold dashes, but the other two parts may not.
std::string_view name_in(std::string_view file) {
  return file.substr(0, file.rfind('-', file.rfind('-') - 1));
}

}  // namespace

std::optional<RepodataCache> RepodataCache::open(const fs::path& path) {
  if (std::error_code unreadable; !fs::is_regular_file(path, unreadable)) return std::nullopt;
  RepodataCache cache{Spool(os::File::open(path))};
  const std::string start = cache.spool_.read(0, longest_line_of_sizes);
  const std::optional<Layout> layout = layout_of(cache.spool_, start);
  if (!layout) return std::nullopt;
  const std::string heading = cache.spool_.read(layout->heading_offset, layout->heading_size);
  const auto [validator, rest] = cut(heading, "\n");
  cache.records_offset_ = layout->records_offset;
  cache.validator_ = start.starts_with(first_magic) ? "" : validator;
  cache.base_url_ = cut(rest, "\n").first;
  cache.table_ = cut(rest, "\n").second;
  return cache;
}

std::vector<RawRecord> RepodataCache::find(const std::string& name, std::string& buffer) const {
  buffer.clear();
  for (std::string_view rest = stretches_of(name); !rest.empty();) {
    const auto [offset, after_offset] = cut(rest, " ");
    const auto [size, after_size] = cut(after_offset, " ");
    std::string stretch =
        spool_.read(records_offset_ + parse_unsigned(offset).value_or(0), parse_unsigned(size).value_or(0));
    buffer = std::move(buffer) + std::move(stretch);
    rest = after_size;
  }
  std::vector<RawRecord> records;
  for (std::string_view rest = buffer; !rest.empty();) {
    const auto [file, after_file] = cut(rest, separator);
    const auto [json, after_json] = cut(after_file, separator);
    records.push_back({file, json});
    rest = after_json;
  }
  return records;
}

Strings RepodataCache::names() const {
  Strings names;
  for (const std::string& line : split(table_, '\n')) {
    if (!line.empty()) names.emplace_back(cut(line, " ").first);
  }
  return names;
}

/// Finds the package by a binary search in the table's text, which is quicker than splitting the table into lines.
std::string_view RepodataCache::stretches_of(const std::string& name) const {
  const std::string_view table = table_;
  for (std::size_t low = 0, high = table.size(); low < high;) {
    const std::size_t middle = (low + high) / 2;
    const std::size_t begin = middle == low ? low : std::max(low, table.rfind('\n', middle - 1) + 1);
    const std::string_view line = cut(table.substr(begin), "\n").first;
    const auto [found, stretches] = cut(line, " ");
    if (found == name) return stretches;
    if (found < name) {
      low = begin + line.size() + 1;
    } else {
      high = begin;
    }
  }
  return "";
}

RepodataCacheWriter::RepodataCacheWriter(const fs::path& directory)
    : spool_(directory), stretch_offset_(first_line.size()) {
  spool_.append(first_line);
}

void RepodataCacheWriter::add(const RawRecord& record) {
  if (const std::string_view name = name_in(record.file); name != name_) {
    end_stretch();
    name_ = name;
  }
  for (const std::string_view part : {record.file, separator, record.json, separator}) spool_.append(part);
}

void RepodataCacheWriter::end_stretch() {
  if (is_word(name_, "-_.+!=")) {
    stretches_[name_] += fmt::format(" {} {}", stretch_offset_ - first_line.size(), spool_.size() - stretch_offset_);
  }
  name_.clear();
  stretch_offset_ = spool_.size();
}

std::string RepodataCacheWriter::table() const {
  std::string lines;
  for (const auto& [name, stretches] : stretches_) lines.append(name).append(stretches).append("\n");
  return lines;
}

void RepodataCacheWriter::save(const fs::path& path, const std::string& validator, const std::string& base_url) {
  end_stretch();
  if (contains(validator + base_url, "\n")) return;
  const std::string heading = validator + "\n" + base_url + "\n" + table();
  spool_.append(fmt::format("{}{} {}\n", heading, spool_.size() - first_line.size(), heading.size()));
  spool_.save_as(path);
}

RepodataCache RepodataCacheWriter::finish(std::string base_url) && {
  end_stretch();
  RepodataCache cache(std::move(spool_));
  cache.records_offset_ = first_line.size();
  cache.base_url_ = std::move(base_url);
  cache.table_ = table();
  return cache;
}

}  // namespace gpuenv::conda
