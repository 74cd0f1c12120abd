// `as-of` prefers the newest release that was published up to its day, and else the earliest after it. Every `choose`
// function already takes the newest of equally good candidates, so the whole rule is one more demerit: `lateness`.
#pragma once

#include <optional>

#include "gpuenv/conda/record.hpp"
#include "gpuenv/python/index_page.hpp"

namespace gpuenv::resolve {

/// A date in days since 1970.
using Day = std::int64_t;
inline constexpr Day days_in_a_year = 365;

/// Each returns nothing when the source does not say when the file was published.
std::optional<Day> day_of(const conda::Record& record);
std::optional<Day> day_of(const python::IndexFile& file);

/// Returns the earlier of two days, of which either may be unknown.
std::optional<Day> earlier(std::optional<Day> a, std::optional<Day> b);

/// Returns by how many days something was published after the preferred day. It is 0 if either is unknown.
Day lateness(std::optional<Day> published, std::optional<Day> preferred);

/// Returns the day whose release of a package is preferred. `python_day` is when the chosen Python came out.
std::optional<Day> preferred_day(std::optional<Day> as_of, const std::string& package, std::optional<Day> python_day);

}  // namespace gpuenv::resolve
