#include "pypi/package.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/conda/version_spec.hpp"
#include "gpuenv/fetch/url.hpp"
#include "pypi/indexes.hpp"
#include "stack/compiler.hpp"

namespace gpuenv::resolve {
namespace {

/// After this many of its releases have been tried, a package is decided before those that it conflicts with.
/// Otherwise the newest numpy would push numba back to its first releases.
constexpr std::size_t tries_before_promotion = 5;

/// With an `extra`, a requirement applies only if it does not apply without it.
bool applies(const python::Requirement& requirement, const Python& python, const std::string& extra) {
  if (!requirement.marker) return extra.empty();
  if (extra.empty()) return requirement.marker->evaluate(python.markers);
  python::MarkerEnvironment with_extra = python.markers;
  with_extra["extra"] = extra;
  return requirement.marker->evaluate(with_extra) && !requirement.marker->evaluate(python.markers);
}

}  // namespace

PypiPackage::PypiPackage(PypiContext& pypi, std::string name)
    : pypi_(pypi),
      name_(std::move(name)),
      framework_(framework_of(pypi.request, name_)),
      pin_(pypi.request.pin(lock::Ecosystem::pypi, name_)),
      pinned_version_(pin_ != nullptr ? python::Version::parse(pin_->version) : std::nullopt),
      releases_(list_releases(pypi, name_, framework_)),
      files_(pypi, *this, releases_.all, pin_),
      unread_(where([&](std::size_t i) { return release(i).is_placeholder(); })),
      published_(where([&](std::size_t i) { return !release(i).from_conda; })),
      has_placeholders_(!unread_.empty() || std::ranges::any_of(releases_.all, &PypiRelease::placeholder_for)) {}

CandidateSet PypiPackage::matching(const python::SpecifierSet& specifiers) const {
  const auto matches = [&](std::size_t i) {
    const PypiRelease& each = release(i);
    if (each.is_placeholder()) return true;
    return each.placeholder_for != nullptr ? may_meet(*framework_, *each.placeholder_for, name_, specifiers)
                                           : specifiers.contains(each.version);
  };
  if (has_placeholders_) return where(matches);
  return CandidateSet::where(size(), matches, [&](std::size_t a, std::size_t b) {
    return release(a).from_conda == release(b).from_conda &&
           specifiers.is_uniform(release(a).version, release(b).version);
  });
}

CandidateSet PypiPackage::builds_of(std::size_t candidate, const FrameworkPackage& framework) const {
  const PypiRelease& each = release(candidate);
  if (each.placeholder_for == nullptr) return framework.holding({name_, each.version, each.index});
  return framework.where([&](std::size_t i) { return &framework.release(i) == each.placeholder_for; });
}

/// Private packages come first, since they decide where their dependencies are sought. Then come forced packages, those
/// that kept losing, and locked ones.
Priority PypiPackage::priority(const CandidateSet& allowed) const {
  if (pypi_.request.is_private(source())) return {Stage::pypi, -1};
  if (allowed.count() == 1) return {Stage::pypi, 0};
  if (pypi_.provider.retry().decide_early.contains(name_)) return {Stage::pypi, 1};
  return {Stage::pypi, pin_ != nullptr ? 2 : 3};
}

bool PypiPackage::is_locked(std::size_t candidate) const {
  return pinned_version_ && std::is_eq(release(candidate).version.compare_public(*pinned_version_));
}

/// Prefers a release that is at hand to one of conda's or on an unopened index, then the locked version, then a
/// prebuilt one, then one that is neither yanked nor a pre-release, then one of the `as-of` day, and then the newest.
std::size_t PypiPackage::preferred(const CandidateSet& allowed, const Choices& so_far) const {
  const std::optional<Day> day = preferred_day(pypi_.provider, name_, so_far);
  // NVIDIA's wheels go together best as they were released, so each stays as near to its toolkit's series as it can.
  const std::optional<NumericVersion> series = series_of_wheel(pypi_.stack, so_far, name_);
  const auto demerit = [&](std::size_t i) {
    const PypiRelease& each = release(i);
    const bool is_beyond = series && !each.version.is_in(*series) && each.version > python::Version::of(*series);
    const bool is_pinned = is_locked(i);
    const bool has_pinned_label = is_pinned && each.version == *pinned_version_;
    const bool is_unwanted_prerelease = each.version.is_prerelease() && !pypi_.request.manifest.prereleases;
    return std::tuple(each.from_conda, each.placeholder_for != nullptr || each.is_placeholder(), !is_pinned,
                      !has_pinned_label, !each.is_prebuilt, each.yanked, is_unwanted_prerelease,
                      is_beyond ? size() - i : 0, lateness(each.day, day));
  };
  const auto [entry, added] = rankings_.try_emplace({day, series});
  if (added) entry->second = Ranking::by(size(), demerit);
  return entry->second.best_of(allowed).front();
}

/// Returns the releases with a wheel for this Python that may take the place of one that must be compiled.
const CandidateSet& PypiPackage::with_wheels(const Python& python) {
  const auto [entry, added] = with_wheels_.try_emplace(python.first_build);
  if (!added) return entry->second;
  entry->second = where([&](std::size_t i) {
    const PypiRelease& each = release(i);
    if (each.from_conda || each.yanked) return false;
    if (each.version.is_prerelease() && !pypi_.request.manifest.prereleases) return false;
    const python::IndexFile* its = files_.best_file(i, python);
    return its != nullptr && its->parsed.is_wheel();
  });
  return entry->second;
}

/// A release with a wheel goes before one that must be compiled, unless that one is locked. A package that publishes
/// no compiled wheels is built all the same, as its other users do, and its source is not fetched just to look at it.
std::size_t PypiPackage::choose(const CandidateSet& allowed, const Choices& so_far) {
  last_allowed_ = allowed;
  const std::size_t best = preferred(allowed, so_far);
  // The makers' wheels are looked for first, unless the lockfile has the package from its usual index.
  const CandidateSet unread = allowed & unread_;
  if (!unread.empty() && !(is_locked(best) && pin_->source_path() == source())) return unread.front();
  if (is_locked(best) || allowed.count() == 1 || release(best).from_conda) return best;
  const Python& python = pypi_.pythons().chosen(so_far);
  const python::IndexFile* file = files_.best_file(best, python);
  if (file == nullptr || file->parsed.is_wheel()) return best;

  const CandidateSet with_wheel = allowed & with_wheels(python);
  if (with_wheel.empty()) return best;
  const std::size_t other = preferred(with_wheel, so_far);
  if ((binary_tags(best).empty() && binary_tags(other).empty()) || !is_compiled(best, so_far)) return best;
  prefer_python_with_wheel(best);
  return release(best).entry != nullptr && release(best).entry->is_compiled() ? best : other;
}

/// Lists the tags of a release's wheels that are for some platform, and so hold compiled code.
Strings PypiPackage::binary_tags(std::size_t candidate) const {
  Strings tags;
  for (const python::IndexFile* file : release(candidate).files) {
    std::ranges::copy_if(file->parsed.tags, std::back_inserter(tags),
                         [](const std::string& tag) { return !tag.ends_with("-any"); });
  }
  return tags;
}

bool PypiPackage::is_compiled(std::size_t candidate, const Choices& choices) {
  const Distribution chosen = distribution(candidate, choices);
  return chosen.file != nullptr && !chosen.file->parsed.is_wheel() &&
         (!binary_tags(candidate).empty() || pypi_.distributions.static_info(chosen).has_compiled_code);
}

CandidateSet PypiPackage::needing_newer_python(const Choices& choices) {
  const Python& python = pypi_.pythons().chosen(choices);
  return where([&](std::size_t i) { return files_.needs_newer_python(i, python); });
}

std::optional<Day> PypiPackage::first_excluded(const python::SpecifierSet& specifiers) const {
  std::optional<Day> first;
  for (const python::IndexFile* file : releases_.excluded) {
    if (specifiers.contains(file->parsed.version)) first = earlier(first, day_of(*file));
  }
  return first;
}

void PypiPackage::add_constraints() {
  if (releases_.conda_twin != nullptr) link_to_conda(*releases_.conda_twin);
  files_.exclude_unusable();
}

/// The package comes from conda exactly when conda installs its twin, and then at conda's version.
void PypiPackage::link_to_conda(const CondaPackage& twin) {
  std::map<python::Version, CandidateSet> builds;
  for (std::size_t i = 0; i < twin.size(); ++i) {
    if (twin.installs_python_package(i)) {
      builds.try_emplace(twin.python_version(i), twin.size()).first->second.insert(i);
    }
  }
  for (std::size_t i = 0; i < size(); ++i) {
    if (!release(i).from_conda) continue;
    const CandidateSet& same = builds.at(release(i).version);
    pypi_.provider.require({this, only(i)}, twin, same);
    pypi_.provider.require({&twin, same, Because::also_python_package, {twin.channel(), name_}}, *this, only(i));
  }
}

void PypiPackage::do_without_conda() const {
  if (releases_.conda_twin == nullptr) return;
  const std::string twin = releases_.conda_twin->name();
  const auto names_it = [&](const manifest::CondaRequirement& requested) { return requested.spec.name() == twin; };
  if (std::ranges::any_of(pypi_.request.requirements.conda, names_it)) return;
  pypi_.provider.retry().from_index.insert(twin);
  throw Restart{};
}

void PypiPackage::add_dependencies(std::size_t candidate, const Choices& so_far) {
  DependencyProvider& provider = pypi_.provider;
  if (release(candidate).placeholder_for != nullptr) {
    provider.retry().opened_indexes.insert(release(candidate).index);
    provider.retry().sought_builds.emplace_back(name_, release(candidate).placeholder_for);
    throw Restart{};
  }
  if (release(candidate).is_placeholder()) {
    const recipe::Extension& extension = *pypi_.request.recipes().extension(name_);
    const recipe::Release& build = framework_package(pypi_.stack, extension.framework).chosen(so_far);
    provider.retry().opened_indexes.insert(prebuilt_index(extension, build));
    throw Restart{};
  }
  Interpreters& pythons = pypi_.pythons();
  const Python& python = pythons.chosen(so_far);
  if (release(candidate).from_conda || !tried_[python.first_build].insert(candidate).second ||
      files_.exclude_missing_wheels(candidate, python)) {
    if (release(candidate).is_prebuilt) prefer_python_with_wheel(candidate);
    return;
  }
  prefetch_older(candidate, python);
  promote_if_losing(python);

  const Distribution chosen = distribution(candidate, so_far);
  if (chosen.file == nullptr) {
    const std::string version = python.interpreter.version.str();
    provider.forbid(
        {this, only(candidate), Because::no_file_for_python, {version}, Cause::python_mismatch, &pythons.package()},
        {pythons.in(python.builds)});
    return;
  }
  if (!chosen.file->parsed.is_wheel()) prefer_python_with_wheel(candidate);
  add_requirements(*this, candidate, "", so_far);
  if (const auto build = pypi_.distributions.inside_build(pypi_.request, chosen); build && build->needs_nvcc) {
    const CompilerPackage& compiler = compiler_package(pypi_.stack);
    provider.require({this, only(candidate), Because::built_with_nvcc}, compiler, compiler.all(),
                     {pythons.in(python.builds)});
  }
}

/// Once a release has failed, the next ones are likely to fail too, so their metadata is fetched in a growing batch.
void PypiPackage::prefetch_older(std::size_t candidate, const Python& python) {
  constexpr std::size_t largest_batch = 40;
  std::size_t tries = 0;
  for (const auto& on_one_python : tried_) tries += on_one_python.second.size();
  std::size_t left = std::min(largest_batch, 8 * (tries - 1));
  const CandidateSet older = last_allowed_ & published_;
  for (std::size_t i = older.next(candidate + 1); i < size() && left > 0; i = older.next(i + 1)) {
    --left;
    if (prefetched_.contains(i)) continue;
    prefetched_.insert(i);
    const python::IndexFile* file = files_.best_file(i, python);
    if (file != nullptr && file->parsed.is_wheel()) pypi_.prefetcher(python).follow(*file, release(i).index);
  }
}

void PypiPackage::promote_if_losing(const Python& python) {
  const std::size_t tries = tried_.at(python.first_build).size();
  if (tries > tries_before_promotion && pypi_.provider.retry().decide_early.insert(name_).second) throw Restart{};
}

/// Before anything is built from source, a Python that is free to move gets the chance to go where there is a wheel.
void PypiPackage::prefer_python_with_wheel(std::size_t candidate) {
  Strings tags = binary_tags(candidate);
  if (!tags.empty() && pypi_.provider.retry().wheel_tags.emplace(name_, std::move(tags)).second) throw Restart{};
}

Distribution PypiPackage::distribution(std::size_t candidate, const Choices& choices) {
  const PypiRelease& each = release(candidate);
  return {each.index, files_.best_file(candidate, pypi_.pythons().chosen(choices)), each.direct};
}

/// Tells whether the framework's recipe strikes a requirement from this release's metadata.
bool PypiPackage::omits(std::size_t candidate, const python::Requirement& requirement) const {
  return framework_ != nullptr && std::ranges::any_of(framework_->constraints, [&](const recipe::Constraint& each) {
           return each.omitted && each.requirement.project() == requirement.project() &&
                  each.releases.contains(release(candidate).version);
         });
}

std::vector<python::Requirement> PypiPackage::requirements(std::size_t candidate, const std::string& extra,
                                                           const Choices& choices) {
  Interpreters& pythons = pypi_.pythons();
  const python::Metadata& metadata =
      pypi_.distributions.metadata(pypi_.request, distribution(candidate, choices), pythons.chosen_build(choices));
  const Python& python = pythons.chosen(choices);
  std::vector<python::Requirement> active;
  for (const python::Requirement& requirement : metadata.requirements) {
    if (applies(requirement, python, extra) && !omits(candidate, requirement)) active.push_back(requirement);
  }
  return active;
}

void PypiPackage::add_requirements(const SolverPackage& subject, std::size_t candidate, const std::string& extra,
                                   const Choices& so_far) {
  const Distribution chosen = distribution(candidate, so_far);
  if (chosen.file == nullptr) return;
  Interpreters& pythons = pypi_.pythons();
  const Python& python = pythons.chosen(so_far);
  const python::Metadata& metadata = pypi_.distributions.metadata(pypi_.request, chosen, pythons.chosen_build(so_far));

  // Another file of this release may have other metadata, so all that follows holds only where this file is used.
  const std::string abi = python.interpreter.abi();
  const CandidateSet same_file = pythons.where([&](const Python& other) {
    return other.interpreter.abi() == abi && files_.best_file(candidate, other) == chosen.file;
  });
  const auto on = [&](const auto& holds) {
    return pythons.in(same_file & pythons.where([&](const Python& other) {
      return other.builds.intersects(same_file) && holds(other);
    }));
  };

  if (!metadata.unreadable.empty()) {
    pypi_.provider.forbid({&subject, only(candidate), Because::unreadable_dependency, {metadata.unreadable}},
                          {pythons.in(same_file)});
  }
  if (const python::SpecifierSet& range = metadata.requires_python; !python.interpreter.satisfies(range)) {
    pypi_.provider.forbid(
        {&subject, only(candidate), Because::needs_python, {range.str()}, Cause::python_mismatch, &pythons.package()},
        {on([&](const Python& other) { return !other.interpreter.satisfies(range); })});
    return;
  }

  // All pages are requested before the first is read.
  std::vector<python::Requirement> active = requirements(candidate, extra, so_far);
  for (python::Requirement& requirement : active) {
    if (pypi_.provider.retry().direct.contains(requirement.project())) {
      requirement.url.clear();
    } else {
      pypi_.prefetcher(python).follow(requirement, chosen.index);
    }
  }
  for (const python::Requirement& requirement : active) {
    if (!pypi_.provider.retry().direct.contains(requirement.project())) {
      note_dependency(pypi_, chosen.index, requirement.project());
    }
  }
  for (const python::Requirement& requirement : active) {
    add_requirement({&subject, only(candidate), Because::depends}, requirement,
                    on([&](const Python& other) { return applies(requirement, other, extra); }));
  }
}

void PypiPackage::add_requirement(Reason reason, python::Requirement requirement, const Term& condition) {
  const auto& overrides = pypi_.request.manifest.overrides;
  if (const auto replacement = overrides.find(requirement.project()); replacement != overrides.end()) {
    requirement = {requirement.name, requirement.extras, replacement->second};
    reason.kind = Because::depends_by_override;
  }
  if (requirement.url.empty()) {
    reason.arguments = {requirement.brief()};
    require_pypi(pypi_, std::move(reason), requirement, {condition});
    return;
  }
  // A package may not send gpuenv to a URL that the user has not listed.
  reason.kind = Because::depends_on_url;
  reason.arguments = {requirement.name, fetch::redacted(requirement.url)};
  pypi_.provider.forbid(std::move(reason), {condition});
}

std::size_t ExtraPackage::choose(const CandidateSet& allowed, const Choices& so_far) {
  const auto decided = so_far.of(base_.id);
  return decided && allowed.contains(*decided) ? *decided : base_.choose(allowed, so_far);
}

void ExtraPackage::add_constraints() {
  // A framework's extra may name one of its builds, as in jax[cuda12].
  const recipe::Recipe* recipe = framework_of(pypi_.request, base_.name());
  if (recipe == nullptr) return;
  const FrameworkPackage& framework = framework_package(pypi_.stack, recipe->name);
  pypi_.provider.require({this, base_.published()}, framework, framework.named_by(extra_));
}

/// A build brings its own extras. What another one for the same CUDA requires, as jax[cuda12-pip] does, may be a second
/// way to install the same code, and would contradict them.
bool ExtraPackage::only_names_a_build(std::size_t candidate) const {
  const recipe::Recipe* recipe = framework_of(pypi_.request, base_.name());
  if (recipe == nullptr) return false;
  const FrameworkPackage& framework = framework_package(pypi_.stack, recipe->name);
  const CandidateSet named = framework.named_by(extra_);
  const std::vector<std::size_t> builds = (named & base_.builds_of(candidate, framework)).members();
  return !(~named).empty() && !builds.empty() && std::ranges::all_of(builds, [&](std::size_t i) {
    return framework.is_known(i) && !contains(framework.release(i).extras, extra_);
  });
}

void ExtraPackage::add_dependencies(std::size_t candidate, const Choices& so_far) {
  if (first_time(std::to_string(candidate))) pypi_.provider.require({this, only(candidate)}, base_, only(candidate));
  // After a jump back, the solver may come to the extra before its package, and does not ask again.
  if (so_far.of(base_.id).value_or(candidate) == candidate && !only_names_a_build(candidate) &&
      first_time(fmt::format("{} on {}", candidate, pypi_.pythons().chosen(so_far).first_build))) {
    base_.add_requirements(*this, candidate, extra_, so_far);
  }
}

void require_pypi(PypiContext& pypi, Reason reason, const python::Requirement& requirement,
                  const std::vector<Term>& conditions) {
  PypiPackage& package = pypi_package(pypi, requirement.project());
  const CandidateSet wanted = package.matching(requirement.specifiers);
  if (wanted.empty()) {
    reason.unmet = {package.size() == 0 ? Unmet::Kind::no_pypi_package : Unmet::Kind::no_pypi_version, package.source(),
                    requirement.specifiers.str()};
    if (const auto day = package.first_excluded(requirement.specifiers)) {
      reason.unmet->first_day = manifest::format_day(*day);
    }
  }
  if (!wanted.empty() && wanted.is_subset_of(package.published()) && reason.subject == nullptr) {
    package.do_without_conda();
  }
  pypi.provider.require(reason, package, wanted, conditions);
  for (const std::string& written : requirement.extras) {
    const std::string extra = python::normalize_name(written);
    const auto& with_extra = pypi.provider.get<ExtraPackage>(package.name() + "[" + extra + "]", pypi, package, extra);
    pypi.provider.require(reason, with_extra, wanted, conditions);
  }
}

void require_from_index(PypiContext& pypi, Reason reason, const conda::MatchSpec& spec, std::vector<Term> conditions) {
  const PypiPackage& package = pypi_package(pypi, pypi.request.recipes().pypi_name_of(spec.name()));
  const auto versions = conda::VersionSpec::parse(spec.field("version"));
  pypi.provider.require(std::move(reason), package, package.where([&](std::size_t i) {
    return !versions || versions->matches(conda::Version::parse(package.version(i)).value_or(conda::Version()));
  }),
                        std::move(conditions));
}

}  // namespace gpuenv::resolve
