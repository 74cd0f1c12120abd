#pragma once

#include "conda/build_lines.hpp"
#include "conda/prefetcher.hpp"
#include "core/dependency_provider.hpp"
#include "core/ranking.hpp"
#include "gpuenv/distribution/metadata_provider.hpp"

namespace gpuenv::resolve {

/// What conda's packages share.
struct CondaContext {
  DependencyProvider& provider;
  distribution::MetadataProvider& metadata;
  std::optional<CondaPrefetcher> prefetcher;
  /// Narrows the allowed builds of `python` to those that suit the Python packages best. pypi/ sets this.
  std::function<CandidateSet(const CandidateSet& allowed, const Choices& so_far)> preferred_pythons;
  /// Makes the reason's subject need the Python package that stands in for a conda package. pypi/ sets this too.
  std::function<void(Reason reason, const conda::MatchSpec& spec, std::vector<Term> conditions)> require_from_index;
};

/// A conda package. Its candidates are builds, in the channel's ranking.
class CondaPackage final : public SolverPackage {
 public:
  static constexpr PackageKind kind = PackageKind::conda;

  CondaPackage(CondaContext& conda, std::string name);

  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] std::size_t size() const override { return builds_.size(); }
  [[nodiscard]] std::string version(std::size_t candidate) const override { return build(candidate).version.str(); }
  [[nodiscard]] Priority priority(const CandidateSet& allowed) const override;
  std::size_t choose(const CandidateSet& allowed, const Choices& so_far) override;
  void add_dependencies(std::size_t candidate, const Choices& so_far) override;

  [[nodiscard]] const conda::Record& build(std::size_t candidate) const { return *builds_.at(candidate); }
  [[nodiscard]] const std::string& channel() const { return channel_; }
  /// Returns the version as PEP 440 reads it, since manifests and recipes give their ranges so; or 0 if it cannot.
  [[nodiscard]] python::Version python_version(std::size_t candidate) const;
  /// Tells whether the build installs something that could also come from a Python index.
  [[nodiscard]] bool installs_python_package(std::size_t candidate) const;
  const CandidateSet& matching(const conda::MatchSpec& spec);
  /// Returns the day on which the first final release of a build's minor version came out, or 0 if that is unknown.
  Day first_day_of_series(std::size_t candidate);

  /// Makes the reason's subject need one of `wanted`, and notes in the reason when there is none. `typed` is the
  /// version that the user wrote, if any.
  void require(Reason reason, const CandidateSet& wanted, std::string_view typed = "",
               std::vector<Term> conditions = {});
  /// Does the same for the builds that match `spec`, and for its extras.
  void require(Reason reason, const conda::MatchSpec& spec, std::string_view typed = "",
               const std::vector<Term>& conditions = {});

 private:
  [[nodiscard]] CandidateSet pinned(const CandidateSet& allowed) const;
  [[nodiscard]] CandidateSet of_the_day(const CandidateSet& allowed, const Choices& so_far);
  [[nodiscard]] bool has_newer_dependencies(std::size_t a, std::size_t b);
  void note_python_package(std::size_t candidate);

  CondaContext& conda_;
  std::string name_;
  const lock::Package* pin_;
  std::string channel_;
  std::vector<const conda::Record*> builds_;
  std::vector<const conda::Record*> excluded_;  // `exclude-newer` hides these.
  std::map<std::pair<std::uint64_t, std::uint64_t>, Day> first_days_;
  std::map<std::string, CandidateSet> matches_;
  std::map<Day, Ranking> rankings_;
  CandidateSet locked_file_;
  CandidateSet locked_version_;
  BuildLines depends_;
  BuildLines constrains_;
};

/// `name[extras=group]`, which is the same build as the package itself, with more dependencies (CEP 44).
class CondaExtraPackage final : public SolverPackage {
 public:
  static constexpr PackageKind kind = PackageKind::conda_extra;

  CondaExtraPackage(CondaContext& conda, CondaPackage& base, std::string extra)
      : conda_(conda),
        base_(base),
        extra_(std::move(extra)),
        lines_(base.size(), [this](std::size_t i) -> const Strings& { return depends(i); }) {}

  [[nodiscard]] std::string name() const override { return base_.name() + "[" + extra_ + "]"; }
  [[nodiscard]] std::size_t size() const override { return base_.size(); }
  [[nodiscard]] std::string version(std::size_t candidate) const override { return base_.version(candidate); }
  [[nodiscard]] Priority priority(const CandidateSet& allowed) const override;
  std::size_t choose(const CandidateSet& allowed, const Choices& so_far) override;
  void add_dependencies(std::size_t candidate, const Choices& so_far) override;

  [[nodiscard]] const CondaPackage& base() const { return base_; }
  /// Lists what the extra adds to a build. A build that lacks the group adds nothing.
  [[nodiscard]] const Strings& depends(std::size_t candidate) const;

 private:
  CondaContext& conda_;
  CondaPackage& base_;
  std::string extra_;
  BuildLines lines_;
};

/// Calls `action` with the terms of each way in which the spec's condition can hold, once the packages that it names
/// are in the solve. For a spec without a condition, that is at once and with no term.
void on_condition(CondaContext& conda, const conda::MatchSpec& spec,
                  const std::function<void(std::vector<Term>)>& action);

inline CondaPackage& conda_package(CondaContext& conda, const std::string& name) {
  return conda.provider.get<CondaPackage>(name, conda, name);
}

/// Returns the day whose release of a conda or Python package is preferred, given the Python that has been chosen.
std::optional<Day> preferred_day(const DependencyProvider& provider, const std::string& name, const Choices& so_far);

}  // namespace gpuenv::resolve
