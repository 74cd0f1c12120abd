#include "gpuenv/resolve/dates.hpp"

#include <algorithm>

#include "gpuenv/manifest/manifest.hpp"
#include "gpuenv/recipe/internal_table.hpp"

namespace gpuenv::resolve {

std::optional<Day> day_of(const conda::Record& record) {
  constexpr std::uint64_t milliseconds_a_day = 86'400'000;
  return record.timestamp == 0 ? std::nullopt : std::optional(static_cast<Day>(record.timestamp / milliseconds_a_day));
}

std::optional<Day> day_of(const python::IndexFile& file) {
  return manifest::parse_day(file.uploaded);
}

std::optional<Day> earlier(std::optional<Day> a, std::optional<Day> b) {
  return a && (!b || *a < *b) ? a : b;
}

Day lateness(std::optional<Day> published, std::optional<Day> preferred) {
  return published && preferred ? std::max<Day>(*published - *preferred, 0) : 0;
}

std::optional<Day> preferred_day(std::optional<Day> as_of, const std::string& package, std::optional<Day> python_day) {
  if (!as_of) return std::nullopt;
  static const Value table = recipe::internal_table("versions").required("as-of");
  static const recipe::NamePatterns always_newest(table.required("always-newest"));
  static const recipe::NamePatterns follow_python(table.required("follow-python"));
  if (always_newest.match(package)) return std::nullopt;
  for (const Value& earliest : table.required("not-before").members()) {
    if (glob_matches(earliest.key(), package)) return std::max(as_of, manifest::parse_day(earliest.text()));
  }
  return python_day && follow_python.match(package) ? std::max(*as_of, *python_day) : *as_of;
}

}  // namespace gpuenv::resolve
