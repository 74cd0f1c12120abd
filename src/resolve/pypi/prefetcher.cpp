#include "pypi/prefetcher.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/base/shared_results.hpp"
#include "gpuenv/solver/candidate_set.hpp"
#include "pypi/file_merit.hpp"
#include "stack/builds.hpp"

namespace gpuenv::resolve {

using distribution::BackgroundReader;

/// This holds copies of all that the jobs need, since they may outlive the request.
struct PypiPrefetcher::Walk : std::enable_shared_from_this<Walk> {
  explicit Walk(const python::Interpreter& its_interpreter)
      : interpreter(its_interpreter), markers(interpreter.markers()), tags(interpreter) {}

  python::Interpreter interpreter;
  python::MarkerEnvironment markers;
  python::TagOrder tags;
  std::shared_ptr<Visited> visited;

  Strings indexes;  // These are asked in turn for a package that `tied` lacks.
  TextMap tied;
  std::set<std::string> private_indexes;
  std::set<std::string> direct;
  /// Of these only the page is read. conda installs them, or they belong to a framework, whose build is not known here.
  std::set<std::string> undecided;

  std::map<std::string, python::SpecifierSet> bounds;
  std::map<std::string, python::SpecifierSet> overrides;
  std::map<std::string, lock::Package> pins;
  std::optional<Day> day;

  using Wheels = std::vector<const python::IndexFile*>;
  mutable SharedResults<const std::vector<python::IndexFile>*, Wheels> wheels_by_page;

  [[nodiscard]] bool first_time(const std::string& what) const {
    return visited->first_time(fmt::format("{} {} {}", to_string(interpreter.platform), interpreter.abi(), what));
  }

  [[nodiscard]] bool is_new(const python::Requirement& requirement, const std::string& parent_index) const {
    return requirement.url.empty() && !direct.contains(requirement.project()) &&
           first_time(parent_index + " " + requirement.brief());
  }

  [[nodiscard]] Strings indexes_for(const std::string& name, const std::string& parent_index) const {
    if (tied.contains(name)) return {tied.at(name)};
    Strings order = indexes;
    if (private_indexes.contains(parent_index)) order.insert(order.begin(), parent_index);
    return order;
  }

  /// Lists the wheels on a page whose tags suit the interpreter, newest first.
  [[nodiscard]] const Wheels& wheels_on(const std::vector<python::IndexFile>& page) const {
    return wheels_by_page.get(&page, [&] {
      Wheels wheels;
      for (const python::IndexFile& file : page) {
        if (file.parsed.is_wheel() && tags.rank(file.parsed.tags)) wheels.push_back(&file);
      }
      std::ranges::sort(wheels, [](const auto* a, const auto* b) { return a->parsed.version > b->parsed.version; });
      return wheels;
    });
  }

  [[nodiscard]] const python::IndexFile* likely_wheel(const std::vector<python::IndexFile>& files,
                                                      const python::Requirement& requirement) const {
    const std::string name = requirement.project();
    python::SpecifierSet wanted = overrides.contains(name) ? overrides.at(name) : requirement.specifiers;
    if (bounds.contains(name)) wanted = wanted & bounds.at(name);
    const lock::Package* pin = pins.contains(name) ? &pins.at(name) : nullptr;
    using Merit = std::tuple<bool, bool, bool, Day, const python::Version&>;
    const auto merit = [&](const python::IndexFile& file) {
      const python::Version& version = file.parsed.version;
      return Merit(pin != nullptr && pin->file == file.file, !file.yanked, !version.is_prerelease(),
                   day ? -lateness(day_of(file), day) : 0, version);
    };
    const Wheels& wheels = wheels_on(files);
    const auto version_at = [&](std::size_t i) -> const python::Version& { return wheels[i]->parsed.version; };
    const auto matching = solver::CandidateSet::where(
        wheels.size(), [&](std::size_t i) { return wanted.contains(version_at(i)); },
        [&](std::size_t a, std::size_t b) { return wanted.is_uniform(version_at(a), version_at(b)); });
    const python::IndexFile* best = nullptr;
    for (std::size_t i = matching.front(); i < wheels.size(); i = matching.next(i + 1)) {
      const python::IndexFile& file = *wheels[i];
      // The wheels only get older from here on, so none can have more merit than this.
      const Merit utmost{pin != nullptr, true, true, 0, file.parsed.version};
      if (best != nullptr && utmost < merit(*best)) break;
      if ((best != nullptr && merit(file) < merit(*best)) ||
          !interpreter.satisfies(python::SpecifierSet::repair(file.requires_python).value_or(python::SpecifierSet()))) {
        continue;
      }
      if (best == nullptr || merit(*best) < merit(file) || is_better_file(file, *best, tags, pin)) best = &file;
    }
    return best;
  }

  void read_page(BackgroundReader& reader, const python::Requirement& requirement, const std::string& parent_index,
                 bool is_decided) const {
    const std::string name = requirement.project();
    for (const std::string& index : indexes_for(name, parent_index)) {
      const std::vector<python::IndexFile>& files = reader.index_files(index, name);
      if (files.empty()) continue;
      const python::IndexFile* wheel =
          is_decided || !undecided.contains(name) ? likely_wheel(files, requirement) : nullptr;
      if (wheel == nullptr) return;
      // Without a file of metadata, the ranges that are read tell the size.
      if (wheel->has_sidecar && !wheel->size && !pins.contains(name)) {
        reader.start([index, wheel](BackgroundReader& its) { its.find_size(index, *wheel); });
      }
      return read_wheel(reader, *wheel, index, requirement.extras);
    }
  }

  void read_wheel(BackgroundReader& reader, const python::IndexFile& wheel, const std::string& index,
                  Strings extras) const {
    extras.emplace_back();
    std::erase_if(extras,
                  [&](const std::string& extra) { return !first_time(index + " " + wheel.file + " " + extra); });
    const auto text = extras.empty() ? std::nullopt : reader.wheel_metadata(index, wheel);
    if (!text) return;
    const python::Metadata metadata = python::Metadata::parse(*text);
    python::MarkerEnvironment with_extra = markers;
    for (const std::string& extra : extras) {
      if (!extra.empty()) with_extra["extra"] = python::normalize_name(extra);
      for (const python::Requirement& each : metadata.requirements) {
        if ((each.marker && !each.marker->evaluate(extra.empty() ? markers : with_extra)) || !is_new(each, index)) {
          continue;
        }
        reader.start([self = shared_from_this(), each, index](BackgroundReader& its) {
          self->read_page(its, each, index, false);
        });
      }
    }
  }

  void note_indexes(const ResolveRequest& request, const RetryState& retry) {
    indexes = request.manifest.indexes;
    tied = request.indexes;
    tied.insert(retry.private_indexes.begin(), retry.private_indexes.end());
    for (const auto& source : request.manifest.sources) {
      if (request.is_private(source.first)) private_indexes.insert(source.first);
    }
    for (const auto& each : retry.direct) direct.insert(each.first);
    for (const auto& each : retry.from_conda) undecided.insert(each.first);
    for (const manifest::CondaRequirement& requested : request.requirements.conda) {
      undecided.insert(request.recipes().pypi_name_of(requested.spec.name()));
    }
    for (const std::string& name : framework_packages(request)) {
      undecided.insert(name);
      tied.emplace(name, request.index_of(name));
    }
  }

  void note_versions(const ResolveRequest& request) {
    const auto bound = [&](const python::Requirement& requirement) {
      if (requirement.marker && !requirement.marker->evaluate(markers)) return;
      bounds[requirement.project()] = bounds[requirement.project()] & requirement.specifiers;
    };
    for (const manifest::PypiRequirement& requested : request.requirements.pip) bound(requested.requirement);
    for (const manifest::Constraint& constraint : request.manifest.constraints) bound(constraint.requirement);
    overrides.insert(request.manifest.overrides.begin(), request.manifest.overrides.end());
    for (const lock::Package& pin : request.pins) {
      if (pin.is_python()) pins.try_emplace(pin.name, lock::Package{.file = pin.file});
    }
    day = earlier(request.as_of, request.manifest.exclude_newer);
  }
};

PypiPrefetcher::PypiPrefetcher(const ResolveRequest& request, const RetryState& retry,
                               const python::Interpreter& interpreter, distribution::MetadataProvider& metadata,
                               std::shared_ptr<Visited> visited)
    : metadata_(metadata) {
  const auto walk = std::make_shared<Walk>(interpreter);
  walk->visited = std::move(visited);
  walk->note_indexes(request, retry);
  walk->note_versions(request);
  walk_ = walk;
}

void PypiPrefetcher::follow(const python::Requirement& requirement, const std::string& index) const {
  if (!walk_->is_new(requirement, index)) return;
  metadata_.in_background([walk = walk_, requirement, index](BackgroundReader& reader) {
    walk->read_page(reader, requirement, index, false);
  });
}

void PypiPrefetcher::follow_build(const python::Requirement& framework) const {
  if (!walk_->is_new(framework, "planned")) return;
  metadata_.in_background(
      [walk = walk_, framework](BackgroundReader& reader) { walk->read_page(reader, framework, "", true); });
}

void PypiPrefetcher::follow(const python::IndexFile& wheel, const std::string& index) const {
  metadata_.in_background(
      [walk = walk_, &wheel, index](BackgroundReader& reader) { walk->read_wheel(reader, wheel, index, {}); });
}

void PypiPrefetcher::follow_pin(const lock::Package& pin) const {
  const auto* origin = pin.from<lock::IndexOrigin>();
  const Strings indexes = origin != nullptr ? walk_->indexes_for(pin.name, "") : Strings();
  if (!indexes.empty() && indexes.front() == origin->index() && walk_->first_time("pin " + pin.name)) {
    metadata_.prefetch(indexes.front(), pin.name);
  }
}

void prefetch_planned(const ResolveRequest& request, distribution::MetadataProvider& metadata,
                      std::shared_ptr<Visited> visited) {
  // The name of a package from a path or a URL is not known yet, and an index must not be asked for it.
  const manifest::Requirements& requirements = request.requirements;
  if (request.is_isolated_build || !requirements.direct.empty() ||
      (requirements.pip.empty() && requirements.frameworks.empty())) {
    return;
  }
  const lock::Package* pin = request.pin(lock::Ecosystem::conda, "python");
  const auto version =
      python::Version::parse(pin != nullptr                       ? pin->version
                             : request.planned.contains("python") ? request.planned.at("python")
                                                                  : request.recipes().pythons().rbegin()->str());
  const python::Interpreter interpreter{version.value_or(python::Version()), false, request.host.platform,
                                        request.host.glibc.value_or(manifest::default_glibc())};
  const PypiPrefetcher prefetcher(request, {}, interpreter, metadata, std::move(visited));
  const auto follow = [&](python::Requirement requirement) {
    const auto series = request.planned.find(requirement.project());
    if (series == request.planned.end()) return prefetcher.follow(requirement, "");
    // A plan knows nothing of dates and pins.
    const auto in_series = python::SpecifierSet::parse("==" + series->second + ".*");
    if (in_series && !request.as_of && request.pins.empty()) {
      requirement.specifiers = requirement.specifiers & *in_series;
    }
    prefetcher.follow_build(requirement);
  };
  for (const manifest::FrameworkRequirement& requested : requirements.frameworks) {
    if (request.planned.contains(requested.project)) {
      follow({requested.project, {}, requested.version.range.specifiers});
    }
  }
  // A marker may not hold for the Python that is chosen in the end.
  for (const manifest::PypiRequirement& requested : requirements.pip) {
    if (!requested.requirement.marker) follow(requested.requirement);
  }
  // An update keeps most pins, and finding them level by level would take a round trip for each level.
  for (const lock::Package& kept : request.pins) prefetcher.follow_pin(kept);
}

}  // namespace gpuenv::resolve
