#include "bounds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace gpuenv::fix {
namespace {

/// After the day itself, the releases of these many days later are tried.
constexpr std::array<Day, 6> later_days{0, 182, 365, 730, 1095, 1460};
/// Without dates, this many of the neighbouring releases are tried.
constexpr std::size_t undated_steps = 3;

/// Turns specifiers into remedies: first the gentle ones, and then those that may move Python too.
std::vector<Remedy> remedies_of(const History& package, const Strings& gentle, const Strings& forceful,
                                const std::string& reason) {
  std::vector<Remedy> remedies;
  for (const Strings* specifiers : {&gentle, &forceful}) {
    Strings seen{""};
    for (const std::string& text : *specifiers) {
      const auto parsed = python::SpecifierSet::parse(text);
      if (contains(seen, text) || !parsed || (package.version && parsed->contains(*package.version))) continue;
      seen.push_back(text);
      const bool is_gentle = specifiers == &gentle;
      if (std::ranges::none_of(package.releases, [&](const Release& release) {
            return parsed->contains(release.version) && (release.is_ready || !is_gentle);
          })) {
        continue;
      }
      remedies.push_back(
          {{{package.is_python_package ? "constraints" : "conda", package.name, package.name + text, reason}},
           is_gentle ? Strings() : Strings{"python"},
           is_gentle});
    }
  }
  return remedies;
}

/// Returns the newest of `releases` that had come out by a day, or else the oldest.
const Release& release_on(const std::vector<Release>& releases, Day day) {
  const auto found =
      std::find_if(releases.rbegin(), releases.rend(), [&](const Release& each) { return each.day <= day; });
  return found != releases.rend() ? *found : releases.front();
}

bool has_dates(const std::vector<Release>& releases) {
  return std::ranges::any_of(releases, [](const Release& each) { return each.day.has_value(); });
}

}  // namespace

std::vector<Remedy> move_back(const History& package, std::optional<Day> day, const std::string& stated,
                              const std::string& reason) {
  std::vector<Release> older = package.releases;
  if (!package.version && !older.empty()) older.pop_back();
  std::erase_if(older, [&](const Release& each) { return package.version && each.version >= *package.version; });
  if (older.empty()) return {};

  Strings bounds;
  if (day && has_dates(older)) {
    for (const Day later : later_days) bounds.push_back("<=" + release_on(older, *day + later).version.str());
  } else {
    for (std::size_t i = 1; i <= std::min(undated_steps, older.size()); ++i) {
      bounds.push_back("<=" + older[older.size() - i].version.str());
    }
  }
  // Most breaks come with a new major version, and the last one before it runs on the newest Python.
  const std::uint64_t major = package.version ? package.version->part(0) : 0;
  const std::string earlier_major = major > 0 ? fmt::format("<{}", major) : "";
  const Strings forceful{stated, earlier_major, bounds.front()};
  bounds.insert(bounds.begin(), stated);
  bounds.push_back(earlier_major);
  return remedies_of(package, bounds, forceful, reason);
}

std::vector<Remedy> move_forward(const History& package, std::optional<Day> day, const std::string& stated,
                                 const std::string& reason) {
  std::vector<Release> newer = package.releases;
  std::erase_if(newer, [&](const Release& each) { return !package.version || each.version <= *package.version; });
  if (newer.empty()) return {};

  Strings bounds{stated};
  if (day && has_dates(newer)) {
    for (std::size_t i = 0; i < 3; ++i) {
      bounds.push_back(">=" + release_on(newer, *day + later_days.at(i)).version.str());
    }
  } else {
    bounds.push_back(">=" + newer.front().version.str());
    bounds.push_back(">=" + newer.back().version.str());
  }
  return remedies_of(package, bounds, {stated, bounds.at(1)}, reason);
}

std::vector<Remedy> older_python(const Evidence& evidence, const NumericVersion& current, std::optional<Day> day,
                                 const std::string& reason) {
  std::map<NumericVersion, std::optional<Day>> minors = python_history(evidence);
  minors.erase(minors.lower_bound(current), minors.end());
  // The order is that Python of the day, then the later ones, and then the earlier ones.
  std::vector<NumericVersion> order;
  std::size_t later = 0;
  for (auto each = minors.rbegin(); each != minors.rend(); ++each) {
    order.push_back(each->first);
    if (day && each->second > day) later = order.size();
  }
  std::reverse(order.begin(), order.begin() + static_cast<std::ptrdiff_t>(std::min(later + 1, order.size())));

  const auto& asked = evidence.manifest.requirements.python;
  const bool is_asked = asked && !asked->range.text.empty();
  std::vector<Remedy> remedies;
  for (const bool is_gentle : {true, false}) {
    for (const NumericVersion& minor : order) {
      // A range is the project's own statement of what it runs on, while a single version is only a choice.
      if (is_asked && !asked->range.overlaps(minor) && !is_digit(asked->range.text.front())) continue;
      const std::string comment = reason + (is_asked ? " (this was " + asked->range.text + ")" : "");
      remedies.push_back({{{"python", "python", minor.str(), comment}}, {}, is_gentle});
    }
  }
  return remedies;
}

}  // namespace gpuenv::fix
