#include "conda/package.hpp"

#include <algorithm>

#include "conda/virtual_packages.hpp"

namespace gpuenv::resolve {
namespace {

/// Waits for the packages of `specs` one after the other, and gathers their terms.
void on_all(CondaContext& conda, std::vector<conda::MatchSpec> specs, std::vector<Term> terms,
            const std::function<void(std::vector<Term>)>& action) {
  if (specs.empty()) return action(std::move(terms));
  const conda::MatchSpec spec = std::move(specs.back());
  specs.pop_back();
  if (is_virtual(spec.name())) {
    if (!check_virtual(conda.provider.request(), spec, true)) on_all(conda, std::move(specs), std::move(terms), action);
    return;
  }
  conda.provider.when_present({PackageKind::conda, spec.name()}, [&conda, spec, specs, terms, action]() mutable {
    CondaPackage& package = conda_package(conda, spec.name());
    terms.push_back(package.in(package.matching(spec)));
    on_all(conda, std::move(specs), std::move(terms), action);
  });
}

void add_spec(CondaContext& conda, Reason reason, const conda::MatchSpec& spec, std::vector<Term> conditions) {
  DependencyProvider& provider = conda.provider;
  const bool is_required = reason.kind == Because::depends;
  if (is_virtual(spec.name())) {
    reason.unmet = check_virtual(provider.request(), spec, is_required);
    if (!reason.unmet) return;
    reason.cause = cause_of(*reason.unmet);
    provider.forbid(std::move(reason), std::move(conditions));
  } else if (!is_required) {
    provider.when_present({PackageKind::conda, spec.name()}, [&conda, reason, spec, conditions]() mutable {
      CondaPackage& other = conda_package(conda, spec.name());
      reason.object = &other;
      conditions.push_back(other.in(~other.matching(spec)));
      conda.provider.forbid(reason, conditions);
    });
  } else if (reason.subject->name() == "python" && spec.name() == "pip") {
    return;  // The request decides whether Python comes with pip.
  } else if (provider.retry().from_index.contains(spec.name())) {
    conda.require_from_index(std::move(reason), spec, std::move(conditions));
  } else {
    conda_package(conda, spec.name()).require(std::move(reason), spec, "", conditions);
  }
}

/// Adds the lines of one build's `depends` or `constrains`. Each incompatibility covers every build that has the same
/// line, so that one conflict rules them all out.
void add_lines(CondaContext& conda, SolverPackage& subject, std::size_t candidate, Because kind, BuildLines& all) {
  Strings lines = all.of(candidate);
  std::erase_if(lines, [&](const std::string& text) {
    return !subject.first_time(kind == Because::depends ? text : "constrains " + text);
  });
  if (kind == Because::depends && conda.prefetcher) conda.prefetcher->follow(lines);
  for (const std::string& text : lines) {
    Reason reason{&subject, all.builds_with(text), kind, {text}};
    if (const auto spec = conda::MatchSpec::parse(text)) {
      on_condition(conda, *spec, [&conda, reason, spec](std::vector<Term> terms) {
        add_spec(conda, reason, *spec, std::move(terms));
      });
    } else {
      reason.unmet = {Unmet::Kind::unreadable_spec};
      conda.provider.forbid(std::move(reason));
    }
  }
}

}  // namespace

void on_condition(CondaContext& conda, const conda::MatchSpec& spec,
                  const std::function<void(std::vector<Term>)>& action) {
  if (spec.conditions().empty()) action({});
  for (const std::vector<conda::MatchSpec>& specs : spec.conditions()) on_all(conda, specs, {}, action);
}

CondaPackage::CondaPackage(CondaContext& conda, std::string name)
    : conda_(conda), name_(std::move(name)), pin_(conda.provider.request().pin(lock::Ecosystem::conda, name_)) {
  const ResolveRequest& request = conda.provider.request();
  const Strings channels = request.channels_of(name_);
  channel_ = channels.front();
  for (const std::string& channel : channels) {
    for (const conda::Record& record : conda.metadata.conda_records(channel, request.host.platform, name_)) {
      (lateness(day_of(record), request.manifest.exclude_newer) > 0 ? excluded_ : builds_).push_back(&record);
      channel_ = channel;
    }
    if (!builds_.empty()) break;
  }
  depends_ = {size(), [this](std::size_t i) -> const Strings& { return build(i).depends; }};
  constrains_ = {size(), [this](std::size_t i) -> const Strings& { return build(i).constrains; }};
  if (pin_ == nullptr) return;
  locked_file_ = where([&](std::size_t i) { return build(i).file == pin_->file; });
  locked_version_ = where([&](std::size_t i) { return build(i).version.str() == pin_->version; });
}

python::Version CondaPackage::python_version(std::size_t candidate) const {
  return python::Version::parse(version(candidate)).value_or(python::Version{});
}

bool CondaPackage::installs_python_package(std::size_t candidate) const {
  const auto is_python = [](const std::string& spec) { return conda::spec_name(spec) == "python"; };
  return name_ != "python_abi" && std::ranges::any_of(build(candidate).depends, is_python);
}

const CandidateSet& CondaPackage::matching(const conda::MatchSpec& spec) {
  const auto [entry, added] = matches_.try_emplace(spec.str());
  if (added) {
    entry->second = CandidateSet::where(
        size(), [&](std::size_t i) { return spec.matches(build(i)); },
        [&](std::size_t a, std::size_t b) { return spec.is_uniform(build(a), build(b)); });
  }
  return entry->second;
}

Day CondaPackage::first_day_of_series(std::size_t candidate) {
  for (std::size_t i = first_days_.empty() ? 0 : size(); i < size(); ++i) {
    const python::Version version = python_version(i);
    if (version.is_prerelease()) continue;
    const Day day = day_of(build(i)).value_or(0);
    Day& first = first_days_.try_emplace({version.part(0), version.part(1)}, day).first->second;
    first = std::min(first, day);
  }
  const python::Version version = python_version(candidate);
  const auto found = first_days_.find({version.part(0), version.part(1)});
  return found != first_days_.end() ? found->second : day_of(build(candidate)).value_or(0);
}

void CondaPackage::require(Reason reason, const conda::MatchSpec& spec, std::string_view typed,
                           const std::vector<Term>& conditions) {
  std::optional<Day> first;
  if (matching(spec).empty()) {
    for (const conda::Record* record : excluded_) {
      if (spec.matches(*record)) first = earlier(first, day_of(*record));
    }
  }
  if (first) reason.unmet = {.first_day = manifest::format_day(*first)};
  require(reason, matching(spec), typed, conditions);
  for (const std::string& extra : spec.extras()) {
    const auto& with_extra = conda_.provider.get<CondaExtraPackage>(name_ + " " + extra, conda_, *this, extra);
    conda_.provider.require(reason, with_extra, matching(spec), conditions);
  }
}

void CondaPackage::require(Reason reason, const CandidateSet& wanted, std::string_view typed,
                           std::vector<Term> conditions) {
  if (wanted.empty()) {
    reason.unmet = {.kind = size() == 0 ? Unmet::Kind::no_conda_package : Unmet::Kind::no_conda_build,
                    .source = channel_,
                    .version = std::string(typed),
                    .first_day = reason.unmet ? reason.unmet->first_day : ""};
    if (size() == 0 && reason.subject == nullptr) {
      reason.unmet->other_names = conda_.metadata.conda_names(channel_, conda_.provider.request().host.platform);
    }
  }
  conda_.provider.require(std::move(reason), *this, wanted, std::move(conditions));
}

/// Returns the locked build, or else the other builds of its version.
CandidateSet CondaPackage::pinned(const CandidateSet& allowed) const {
  if (pin_ == nullptr) return none();
  return allowed & (allowed.intersects(locked_file_) ? locked_file_ : locked_version_);
}

/// Within the stage, forced packages come first, then locked ones, then those that the manifest names.
Priority CondaPackage::priority(const CandidateSet& allowed) const {
  const Stage stage = name_ == "python" ? Stage::python : Stage::conda;
  if (allowed.count() == 1) return {stage, 0};
  if (pin_ != nullptr) return {stage, 1};
  const auto names_it = [&](const manifest::CondaRequirement& requested) { return requested.spec.name() == name_; };
  return {stage, std::ranges::any_of(conda_.provider.request().requirements.conda, names_it) ? 2 : 3};
}

/// Narrows `allowed` to the builds that are least late for `as-of`, among those with the fewest tracked features.
CandidateSet CondaPackage::of_the_day(const CandidateSet& allowed, const Choices& so_far) {
  const std::optional<Day> day = preferred_day(conda_.provider, name_, so_far);
  if (!day) return allowed;
  const auto [entry, added] = rankings_.try_emplace(*day);
  if (added) {
    entry->second = Ranking::by(
        size(), [&](std::size_t i) { return std::pair(build(i).track_features, lateness(day_of(build(i)), day)); });
  }
  return entry->second.best_of(allowed);
}

/// Prefers the locked build, then those of the `as-of` day, and then follows the channel's ranking. As in conda, a tie
/// between variants goes to the one whose dependencies are newer.
std::size_t CondaPackage::choose(const CandidateSet& allowed, const Choices& so_far) {
  CandidateSet choice = pinned(allowed);
  if (choice.empty()) {
    choice = of_the_day(name_ == "python" ? conda_.preferred_pythons(allowed, so_far) : allowed, so_far);
  }
  std::size_t best = choice.front();
  for (std::size_t i = choice.next(best + 1); i < size() && conda::are_variants(build(i), build(best));
       i = choice.next(i + 1)) {
    if (has_newer_dependencies(i, best)) best = i;
  }
  return best;
}

/// Tells whether, of the dependencies that both builds have, `a` admits a newer version more often than `b` does.
bool CondaPackage::has_newer_dependencies(std::size_t a, std::size_t b) {
  const auto newest = [&](const std::string& text) -> std::optional<conda::Version> {
    const auto spec = conda::MatchSpec::parse(text);
    if (!spec || is_virtual(spec->name())) return std::nullopt;
    CondaPackage& dependency = conda_package(conda_, spec->name());
    const CandidateSet& builds = dependency.matching(*spec);
    return builds.empty() ? std::nullopt : std::optional(dependency.build(builds.front()).version);
  };
  int lead = 0;
  for (const std::string& mine : build(a).depends) {
    if (contains(build(b).depends, mine)) continue;
    for (const std::string& theirs : build(b).depends) {
      if (conda::spec_name(mine) != conda::spec_name(theirs) || contains(build(a).depends, theirs)) continue;
      const auto my_newest = newest(mine);
      const auto their_newest = newest(theirs);
      if (my_newest && their_newest && *my_newest != *their_newest) lead += *my_newest > *their_newest ? 1 : -1;
    }
  }
  return lead > 0;
}

void CondaPackage::add_dependencies(std::size_t candidate, const Choices& /*so_far*/) {
  note_python_package(candidate);
  add_lines(conda_, *this, candidate, Because::depends, depends_);
  add_lines(conda_, *this, candidate, Because::allows_only, constrains_);
}

/// The Python package of the same content has to offer conda's versions as candidates, or it could be installed twice.
/// If that package exists already, or should have been created, the attempt is out of date.
void CondaPackage::note_python_package(std::size_t candidate) {
  if (!installs_python_package(candidate)) return;
  DependencyProvider& provider = conda_.provider;
  const std::string package = provider.request().recipes().pypi_name_of(name_);
  if (provider.retry().from_conda.emplace(package, name_).second &&
      (provider.find({PackageKind::pypi, package}) != nullptr || provider.retry().constrained.contains(package))) {
    throw Restart{};
  }
}

/// An extra is decided after all the packages themselves.
Priority CondaExtraPackage::priority(const CandidateSet& /*allowed*/) const {
  return {Stage::conda, 4};
}

std::size_t CondaExtraPackage::choose(const CandidateSet& allowed, const Choices& so_far) {
  const auto decided = so_far.of(base_.id);
  return decided && allowed.contains(*decided) ? *decided : base_.choose(allowed, so_far);
}

const Strings& CondaExtraPackage::depends(std::size_t candidate) const {
  static const Strings nothing;
  const auto& groups = base_.build(candidate).extra_depends;
  return groups.contains(extra_) ? groups.at(extra_) : nothing;
}

void CondaExtraPackage::add_dependencies(std::size_t candidate, const Choices& /*so_far*/) {
  if (first_time("build " + std::to_string(candidate))) {
    conda_.provider.require({this, only(candidate)}, base_, only(candidate));
  }
  add_lines(conda_, *this, candidate, Because::depends, lines_);
}

std::optional<Day> preferred_day(const DependencyProvider& provider, const std::string& name, const Choices& so_far) {
  if (!provider.request().as_of) return std::nullopt;
  auto* python = static_cast<CondaPackage*>(provider.find({PackageKind::conda, "python"}));
  const auto chosen = python != nullptr ? so_far.of(python->id) : std::nullopt;
  return preferred_day(provider.request().as_of, name,
                       chosen ? std::optional(python->first_day_of_series(*chosen)) : std::nullopt);
}

}  // namespace gpuenv::resolve
