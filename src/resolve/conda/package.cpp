#include "conda/package.hpp"

#include <algorithm>

#include "conda/virtual_packages.hpp"

namespace gpuenv::resolve {

CondaPackage::CondaPackage(CondaContext& conda, std::string name) : conda_(conda), name_(std::move(name)) {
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
  if (added) entry->second = where([&](std::size_t i) { return spec.matches(build(i)); });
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

void CondaPackage::require(Reason reason, const conda::MatchSpec& spec, std::string_view typed) {
  std::optional<Day> first;
  for (const conda::Record* record : excluded_) {
    if (matching(spec).empty() && spec.matches(*record)) first = earlier(first, day_of(*record));
  }
  if (first) reason.unmet = {.first_day = manifest::format_day(*first)};
  require(std::move(reason), matching(spec), typed);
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

const lock::Package* CondaPackage::pin() const {
  return conda_.provider.request().pin(lock::Ecosystem::conda, name_);
}

/// Returns the locked build, or else the other builds of its version.
CandidateSet CondaPackage::pinned(const CandidateSet& allowed) const {
  const lock::Package* locked = pin();
  if (locked == nullptr) return none();
  CandidateSet same_file = allowed & where([&](std::size_t i) { return build(i).file == locked->file; });
  if (!same_file.empty()) return same_file;
  return allowed & where([&](std::size_t i) { return build(i).version.str() == locked->version; });
}

/// Within the stage, forced packages come first, then locked ones, then those that the manifest names.
Priority CondaPackage::priority(const CandidateSet& allowed) const {
  const Stage stage = name_ == "python" ? Stage::python : Stage::conda;
  if (allowed.count() == 1) return {stage, 0};
  if (pin() != nullptr) return {stage, 1};
  const auto names_it = [&](const manifest::CondaRequirement& requested) { return requested.spec.name() == name_; };
  return {stage, std::ranges::any_of(conda_.provider.request().requirements.conda, names_it) ? 2 : 3};
}

/// Narrows `allowed` to the builds that are least late for `as-of`, among those with the fewest tracked features.
CandidateSet CondaPackage::of_the_day(const CandidateSet& allowed, const Choices& so_far) const {
  const std::optional<Day> day = preferred_day(conda_.provider, name_, so_far);
  if (!day) return allowed;
  const auto demerit = [&](std::size_t i) {
    return std::pair(build(i).track_features, lateness(day_of(build(i)), day));
  };
  const auto least = demerit(std::ranges::min(allowed.members(), {}, demerit));
  return allowed & where([&](std::size_t i) { return demerit(i) == least; });
}

/// Prefers the locked build, then those of the `as-of` day, and then follows the channel's ranking. As in conda, a tie
/// between variants goes to the one whose dependencies are newer.
std::size_t CondaPackage::choose(const CandidateSet& allowed, const Choices& so_far) {
  CandidateSet choice = pinned(allowed);
  if (choice.empty()) {
    choice = of_the_day(name_ == "python" ? conda_.preferred_pythons(allowed, so_far) : allowed, so_far);
  }
  const std::vector<std::size_t> members = choice.members();
  std::size_t best = members.front();
  for (std::size_t i = 1; i < members.size() && conda::are_variants(build(members[i]), build(best)); ++i) {
    if (has_newer_dependencies(members[i], best)) best = members[i];
  }
  return best;
}

/// Tells whether, of the dependencies that both builds have, `a` admits a newer version more often than `b` does.
bool CondaPackage::has_newer_dependencies(std::size_t a, std::size_t b) {
  const auto newest = [&](const std::string& text) -> std::optional<conda::Version> {
    const auto spec = conda::MatchSpec::parse(text);
    if (!spec || is_virtual(spec->name())) return std::nullopt;
    CondaPackage& dependency = conda_package(conda_, spec->name());
    const std::vector<std::size_t> members = dependency.matching(*spec).members();
    return members.empty() ? std::nullopt : std::optional(dependency.build(members.front()).version);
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
  for (const std::string& text : build(candidate).depends) add_spec(text, true);
  for (const std::string& text : build(candidate).constrains) add_spec(text, false);
}

/// Adds one line of `depends` or `constrains`. Its incompatibility covers every build that has the same line, so that
/// one conflict rules them all out.
void CondaPackage::add_spec(const std::string& text, bool is_required) {
  if (!first_time(is_required ? text : "constrains " + text)) return;
  DependencyProvider& provider = conda_.provider;
  const CandidateSet alike =
      where([&](std::size_t i) { return contains(is_required ? build(i).depends : build(i).constrains, text); });
  Reason reason{this, alike, is_required ? Because::depends : Because::allows_only, {text}};

  const auto spec = conda::MatchSpec::parse(text);
  if (!spec) {
    reason.unmet = {Unmet::Kind::unreadable_spec};
    provider.forbid(std::move(reason));
  } else if (is_virtual(spec->name())) {
    reason.unmet = check_virtual(provider.request(), *spec, is_required);
    if (!reason.unmet) return;
    reason.cause = reason.unmet->kind == Unmet::Kind::driver ? Cause::driver_too_old : Cause::platform_unsupported;
    provider.forbid(std::move(reason));
  } else if (!is_required) {
    provider.when_present({kind, spec->name()}, [this, reason, spec]() mutable {
      CondaPackage& other = conda_package(conda_, spec->name());
      reason.object = &other;
      conda_.provider.forbid(reason, {other.in(~other.matching(*spec))});
    });
  } else if (name_ == "python" && spec->name() == "pip") {
    return;  // The request decides whether Python comes with pip.
  } else if (provider.retry().from_index.contains(spec->name())) {
    conda_.require_from_index(std::move(reason), *spec);
  } else {
    conda_package(conda_, spec->name()).require(std::move(reason), *spec);
  }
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

std::optional<Day> preferred_day(const DependencyProvider& provider, const std::string& name, const Choices& so_far) {
  if (!provider.request().as_of) return std::nullopt;
  auto* python = static_cast<CondaPackage*>(provider.find({PackageKind::conda, "python"}));
  const auto chosen = python != nullptr ? so_far.of(python->id) : std::nullopt;
  return preferred_day(provider.request().as_of, name,
                       chosen ? std::optional(python->first_day_of_series(*chosen)) : std::nullopt);
}

}  // namespace gpuenv::resolve
