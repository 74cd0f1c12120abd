#include "as_of.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gpuenv::resolve {
namespace {

/// People pin a release as `numpy=1.19.2` or `pytorch 1.12.1`. Those are prefixes, but of three numbers.
constexpr std::size_t parts_of_a_release = 3;

/// Returns the release that a set of specifiers pins, without its label.
std::optional<python::Version> pinned_by(const python::SpecifierSet& specifiers) {
  for (const python::Specifier& clause : specifiers.clauses) {
    if (clause.op == python::Specifier::Op::equal &&
        (!clause.wildcard || clause.version.release.size() >= parts_of_a_release)) {
      return clause.version;
    }
  }
  return std::nullopt;
}

bool is_exact(const conda::MatchSpec& spec) {
  const std::string text = spec.field("version");
  const std::size_t first = std::min(text.find_first_not_of('='), text.size());
  const auto numbers = NumericVersion::parse(text.substr(first, text.find_last_not_of(".*") + 1 - first));
  return numbers && (!text.ends_with('*') || numbers->size() >= parts_of_a_release);
}

/// Finds the exact pin that was published last. Python's own pin does not count, since people keep that for years,
/// and neither do those of groups, whose tools are updated without regard to the code.
class NewestPin {
 public:
  NewestPin(const ResolveRequest& request, distribution::MetadataProvider& metadata)
      : request_(request), metadata_(metadata) {
    std::vector<std::pair<std::string, python::Version>> pins;
    const auto add = [&](const std::string& name, const python::SpecifierSet& specifiers) {
      if (const auto version = pinned_by(specifiers)) pins.emplace_back(name, *version);
    };
    const manifest::Requirements& requirements = request.requirements;
    for (const auto& each : requirements.frameworks) add(each.project, each.version.range.specifiers);
    for (const auto& each : requirements.pip) {
      if (!each.is_in_group) add(each.requirement.project(), each.requirement.specifiers);
    }
    for (const auto& each : request.manifest.constraints) add(each.requirement.project(), each.requirement.specifiers);
    // All pages are requested before the first is read.
    for (const auto& pin : pins) metadata.prefetch(indexes_of(pin.first).front(), pin.first);
    for (const auto& [name, version] : pins) add_python_package(name, version);
    for (const manifest::CondaRequirement& each : requirements.conda) {
      if (!each.is_in_group && is_exact(each.spec)) add_conda_package(each.spec);
    }
  }

  bool has_pins = false;
  std::optional<Day> day;
  std::string release;

 private:
  [[nodiscard]] Strings indexes_of(const std::string& name) const {
    Strings indexes = request_.indexes.contains(name) ? Strings() : request_.asked_first;
    indexes.push_back(request_.index_of(name));
    return indexes;
  }

  void add_python_package(const std::string& name, const python::Version& version) {
    std::optional<Day> first;
    for (const std::string& index : indexes_of(name)) {
      const std::vector<python::IndexFile>& files = metadata_.index_files(index, name);
      for (const python::IndexFile& file : files) {
        if (std::is_eq(file.parsed.version.compare_public(version))) first = earlier(first, day_of(file));
      }
      if (!files.empty()) break;
    }
    offer(first, name + " " + version.str());
  }

  void add_conda_package(const conda::MatchSpec& spec) {
    std::optional<Day> first;
    for (const std::string& channel : request_.channels_of(spec.name())) {
      for (const conda::Record& record : metadata_.conda_records(channel, request_.host.platform, spec.name())) {
        if (spec.matches(record)) first = earlier(first, day_of(record));
      }
    }
    offer(first, spec.name() + " " + spec.field("version"));
  }

  void offer(std::optional<Day> its_day, std::string its_release) {
    has_pins = true;
    if (its_day <= day) return;
    day = its_day;
    release = std::move(its_release);
  }

  const ResolveRequest& request_;
  distribution::MetadataProvider& metadata_;
};

}  // namespace

std::optional<Day> find_as_of(const ResolveRequest& request, distribution::MetadataProvider& metadata,
                              Reporter& reporter) {
  const std::optional<manifest::AsOf>& as_of = request.manifest.as_of;
  if (!as_of || as_of->day) return as_of ? as_of->day : std::nullopt;
  const NewestPin newest(request, metadata);
  if (newest.day) {
    reporter.note(fmt::format("Preferring the versions of {}, when the newest pin ({}) came out",
                              manifest::format_day(*newest.day), newest.release));
  } else {
    reporter.warn(fmt::format("{}: {}, so 'as-of: pins' has no effect and the newest versions are preferred{}",
                              as_of->where.str(),
                              newest.has_pins ? "the sources give no dates for the pins" : "nothing is pinned exactly",
                              newest.has_pins ? "" : "; give it the date of the code instead"));
  }
  return newest.day;
}

std::optional<Day> first_day_of(const ResolveRequest& request, distribution::MetadataProvider& metadata,
                                const recipe::Recipe& framework, const NumericVersion& series) {
  std::optional<Day> first;
  for (const std::string& name : framework.projects) {
    for (const python::IndexFile& file : metadata.index_files(request.index_of(name), name)) {
      const python::Version& version = file.parsed.version;
      if (version.is_in(series) && !version.is_prerelease()) first = earlier(first, day_of(file));
    }
    if (first) break;
  }
  return first;
}

}  // namespace gpuenv::resolve
