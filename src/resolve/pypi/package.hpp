#pragma once

#include "core/ranking.hpp"
#include "pypi/file_selection.hpp"
#include "stack/framework.hpp"

namespace gpuenv::resolve {

/// A Python package. pypi/releases.hpp describes its candidates. Which file serves one of them depends on the Python.
class PypiPackage final : public SolverPackage {
 public:
  static constexpr PackageKind kind = PackageKind::pypi;

  PypiPackage(PypiContext& pypi, std::string name);

  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] std::size_t size() const override { return releases_.all.size(); }
  [[nodiscard]] std::string version(std::size_t candidate) const override { return release(candidate).version.str(); }
  [[nodiscard]] bool is_known(std::size_t candidate) const override { return !release(candidate).is_placeholder(); }
  [[nodiscard]] std::optional<std::string> span(const CandidateSet& /*candidates*/) const override {
    return size() == 1 && !is_known(0) ? std::optional("") : std::nullopt;
  }
  [[nodiscard]] Priority priority(const CandidateSet& allowed) const override;
  std::size_t choose(const CandidateSet& allowed, const Choices& so_far) override;
  void add_constraints() override;
  void add_dependencies(std::size_t candidate, const Choices& so_far) override;

  [[nodiscard]] const PypiRelease& release(std::size_t candidate) const { return releases_.all.at(candidate); }
  [[nodiscard]] const std::string& source() const { return releases_.source; }
  [[nodiscard]] CandidateSet matching(const python::SpecifierSet& specifiers) const;
  /// Returns all candidates but those that conda installs.
  [[nodiscard]] const CandidateSet& published() const { return published_; }
  /// Returns the builds of `framework` that a candidate belongs to.
  [[nodiscard]] CandidateSet builds_of(std::size_t candidate, const FrameworkPackage& framework) const;
  /// Returns the one of `allowed` that would be chosen if it made no difference whether it has to be compiled.
  [[nodiscard]] std::size_t preferred(const CandidateSet& allowed, const Choices& so_far) const;
  /// Returns the releases that have dropped the chosen Python.
  CandidateSet needing_newer_python(const Choices& choices);
  /// Tells whether a candidate has only a source distribution for the chosen Python, and that is not pure Python.
  bool is_compiled(std::size_t candidate, const Choices& choices);
  /// Returns the first day with a release that `exclude-newer` hides, among those that satisfy `specifiers`.
  [[nodiscard]] std::optional<Day> first_excluded(const python::SpecifierSet& specifiers) const;

  /// Restarts the solve without conda's copy of this package, unless there is none or the manifest asks for it.
  void do_without_conda() const;

  /// Returns the file that serves a candidate on the chosen Python. Its `file` is null when there is none.
  Distribution distribution(std::size_t candidate, const Choices& choices);
  /// Lists what a candidate requires on the chosen Python. With an `extra`, it lists only what that adds.
  std::vector<python::Requirement> requirements(std::size_t candidate, const std::string& extra,
                                                const Choices& choices);
  /// Makes `subject` at `candidate` need those requirements.
  void add_requirements(const SolverPackage& subject, std::size_t candidate, const std::string& extra,
                        const Choices& so_far);

 private:
  void link_to_conda(const CondaPackage& twin);
  [[nodiscard]] bool is_locked(std::size_t candidate) const;
  const CandidateSet& with_wheels(const Python& python);
  [[nodiscard]] Strings binary_tags(std::size_t candidate) const;
  void prefetch_older(std::size_t candidate, const Python& python);
  void promote_if_losing(const Python& python);
  void prefer_python_with_wheel(std::size_t candidate);
  [[nodiscard]] bool omits(std::size_t candidate, const python::Requirement& requirement) const;
  void add_requirement(Reason reason, python::Requirement requirement, const Term& condition);

  PypiContext& pypi_;
  std::string name_;
  const recipe::Recipe* framework_;  // This is null for a package that belongs to no framework.
  const lock::Package* pin_;
  std::optional<python::Version> pinned_version_;
  PypiReleases releases_;
  FileSelection files_;
  CandidateSet unread_;  // These stand for prebuilt wheels on indexes that have not been read.
  CandidateSet published_;
  bool has_placeholders_;
  /// The key is the preferred day, and the series of NVIDIA's toolkit.
  mutable std::map<std::pair<std::optional<Day>, std::optional<NumericVersion>>, Ranking> rankings_;
  // The key of these two is the first build of a Python.
  std::map<std::size_t, CandidateSet> with_wheels_;
  std::map<std::size_t, std::set<std::size_t>> tried_;
  CandidateSet last_allowed_ = none();
  CandidateSet prefetched_ = none();
};

/// `name[extra]`, which is the same release as the package itself, with more requirements.
class ExtraPackage final : public SolverPackage {
 public:
  static constexpr PackageKind kind = PackageKind::extra;

  ExtraPackage(PypiContext& pypi, PypiPackage& base, std::string extra)
      : pypi_(pypi), base_(base), extra_(std::move(extra)) {}

  [[nodiscard]] std::string name() const override { return base_.name() + "[" + extra_ + "]"; }
  [[nodiscard]] std::size_t size() const override { return base_.size(); }
  [[nodiscard]] std::string version(std::size_t candidate) const override { return base_.version(candidate); }
  [[nodiscard]] Priority priority(const CandidateSet& /*allowed*/) const override { return {Stage::extra}; }
  std::size_t choose(const CandidateSet& allowed, const Choices& so_far) override;
  void add_constraints() override;
  void add_dependencies(std::size_t candidate, const Choices& so_far) override;

  [[nodiscard]] const PypiPackage& base() const { return base_; }
  [[nodiscard]] const std::string& extra() const { return extra_; }
  /// Tells whether the extra adds no requirement to this release of a framework, since it only chooses the build.
  [[nodiscard]] bool only_names_a_build(std::size_t candidate) const;

 private:
  PypiContext& pypi_;
  PypiPackage& base_;
  std::string extra_;
};

inline PypiPackage& pypi_package(PypiContext& pypi, const std::string& name) {
  return pypi.provider.get<PypiPackage>(name, pypi, name);
}

/// Makes the reason's subject need a Python package with its extras, whenever all of `conditions` hold.
void require_pypi(PypiContext& pypi, Reason reason, const python::Requirement& requirement,
                  const std::vector<Term>& conditions = {});
/// Makes the reason's subject, which is a conda package, need the Python package that a MatchSpec stands for.
void require_from_index(PypiContext& pypi, Reason reason, const conda::MatchSpec& spec, std::vector<Term> conditions);

}  // namespace gpuenv::resolve
