#pragma once

#include "interpreters.hpp"

namespace gpuenv::resolve {

class FrameworkNode;

/// A project on a Python index. Its candidates are releases, newest first; which file serves one depends
/// on the Python. After them come the versions that conda can install in its place.
///
/// A framework has further releases on its maker's indexes, one index a CUDA version. Such an index is
/// read only when needed: until then a stand-in takes the place of each build on it, and trying that
/// opens the index and starts the search again.
class PypiNode final : public Node {
 public:
  struct Release {
    python::Version version;
    std::vector<const python::IndexFile*> files;  // that may be used
    bool yanked = false;
    bool from_conda = false;
    std::string index;
    const recipe::Release* awaits = nullptr;  // the build that this stands in for
  };

  PypiNode(Search& search, std::string project);

  [[nodiscard]] std::string name() const override { return project_; }
  [[nodiscard]] std::size_t size() const override { return releases_.size(); }
  [[nodiscard]] std::string version(std::size_t candidate) const override { return release(candidate).version.str(); }
  void introduce() override;
  [[nodiscard]] Stage stage() const override { return Stage::pypi; }
  [[nodiscard]] int precedence(const CandidateSet& allowed) const override;
  std::size_t choose(const CandidateSet& allowed, const Choices& so_far) override;
  void examine(std::size_t candidate, const Choices& so_far) override;
  void record(std::size_t candidate, const Choices& solution, Draft& draft) override;

  [[nodiscard]] const Release& release(std::size_t candidate) const { return releases_.at(candidate); }
  [[nodiscard]] const std::string& source() const { return source_; }
  [[nodiscard]] CandidateSet matching(const python::SpecifierSet& specifiers) const;

  /// All but conda's.
  [[nodiscard]] CandidateSet published() const;
  /// The builds of `framework` that a candidate belongs to.
  [[nodiscard]] CandidateSet builds_of(std::size_t candidate, const FrameworkNode& framework) const;

  /// Makes `subject` at `candidate` need what that release requires with `extra`, beyond what it requires
  /// without.
  void state_requirements(const Node& subject, std::size_t candidate, const std::string& extra, const Choices& so_far);
  /// Those requirements, as a lock lists them.
  Strings requirements(std::size_t candidate, const std::string& extra, const Choices& solution);

 private:
  void add_direct_release(const python::IndexFile& file);
  void add_index_releases(const std::string& index);
  void add_framework_releases();
  [[nodiscard]] bool omits(std::size_t candidate, const python::Requirement& requirement) const;
  void add_conda_releases();
  void link_to_conda();
  void state_unusable_releases();
  bool state_missing_wheels(std::size_t candidate, const Python& python);
  void prefer_python_with_wheel(std::size_t candidate);
  const python::IndexFile* best_file(std::size_t candidate, const Python& python);
  const python::SpecifierSet& python_range(const std::string& text);

  std::string project_;
  std::string source_;
  const recipe::Recipe* framework_;  // null for other projects
  const lock::Package* pin_;
  std::optional<python::Version> pinned_version_;
  std::vector<Release> releases_;
  CondaNode* conda_twin_ = nullptr;
  std::map<std::string, python::SpecifierSet> python_ranges_;
  std::map<std::string, CandidateSet> without_files_;       // by ABI
  std::set<std::pair<std::size_t, std::size_t>> examined_;  // candidate and Python
};

inline std::string pypi_key(const std::string& project) {
  return "pypi " + project;
}
inline PypiNode& pypi_node(Search& search, const std::string& project) {
  return search.node<PypiNode>(pypi_key(project), project);
}

/// The index that supplies a project: that of a private project which needs it, if it is there; else the first of the
/// manifest's `indexes` that has it; else the problem's.
std::string index_of(const Search& search, const std::string& project);
/// Starts fetching the page that `index_of` will read first.
void prefetch(const Search& search, const std::string& project);

/// Makes `fact`'s subject need the project and its extras, whenever `conditions` hold.
void require_project(Search& search, Fact fact, const python::Requirement& requirement,
                     const std::vector<Term>& conditions);

}  // namespace gpuenv::resolve
