#pragma once

#include "search.hpp"

namespace gpuenv::resolve {

/// A conda package. Its candidates are builds, in the channel's ranking.
class CondaNode final : public Node {
 public:
  CondaNode(Search& search, std::string name);

  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] std::size_t size() const override { return builds_.size(); }
  [[nodiscard]] std::string version(std::size_t candidate) const override { return build(candidate).version.str(); }
  [[nodiscard]] Stage stage() const override { return name_ == "python" ? Stage::python : Stage::conda; }
  [[nodiscard]] int precedence(const CandidateSet& allowed) const override;
  std::size_t choose(const CandidateSet& allowed, const Choices& so_far) override;
  void examine(std::size_t candidate, const Choices& so_far) override;
  void record(std::size_t candidate, const Choices& solution, Draft& draft) override;

  [[nodiscard]] const conda::Record& build(std::size_t candidate) const { return *builds_.at(candidate); }
  [[nodiscard]] const std::string& source() const { return source_; }
  /// The version as PEP 440 reads it, which is how manifests and recipes give ranges; 0 if it cannot.
  [[nodiscard]] python::Version python_version(std::size_t candidate) const;
  [[nodiscard]] bool installs_python_project(std::size_t candidate) const;
  const CandidateSet& matching(const conda::MatchSpec& spec);

  /// Makes `fact`'s subject need one of `wanted`, and says so in the fact when there is none.
  /// `typed` is the version that the user wrote, if any, for a "did you mean".
  void be_required(Fact fact, const CandidateSet& wanted, std::string_view typed = "",
                   std::vector<Term> conditions = {});

 private:
  [[nodiscard]] CandidateSet pinned(const CandidateSet& allowed) const;
  [[nodiscard]] bool has_newer_dependencies(std::size_t a, std::size_t b);
  void state(const std::string& text, bool required);
  void note_python_project(std::size_t candidate);

  std::string name_;
  std::string source_;
  std::vector<const conda::Record*> builds_;
  std::map<std::string, CandidateSet> matches_;
  std::set<std::pair<std::string, bool>> stated_;
};

inline std::string conda_key(const std::string& name) {
  return "conda " + name;
}
inline CondaNode& conda_node(Search& search, const std::string& name) {
  return search.node<CondaNode>(conda_key(name), name);
}

}  // namespace gpuenv::resolve
