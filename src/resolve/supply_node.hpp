#pragma once

#include "archives.hpp"
#include "component_node.hpp"

namespace gpuenv::resolve {

/// Who provides a component. An environment has one copy, so all its frameworks must agree.
class SupplyNode final : public Node {
 public:
  /// The candidates. The first three install nothing that would not be there anyway.
  enum Way : std::size_t {
    bundled,     // inside a framework's wheel
    declared,    // the wheels that a framework asks for
    incidental,  // the conda packages that other packages ask for
    conda,
    wheels,
    archives,  // NVIDIA's, or the user's file
  };

  SupplyNode(Search& search, const ComponentNode& component) : Node(search), component_(component) {}

  [[nodiscard]] std::string name() const override { return component_.name(); }
  [[nodiscard]] std::size_t size() const override { return archives + 1; }
  [[nodiscard]] std::string version(std::size_t /*candidate*/) const override { return ""; }
  [[nodiscard]] Stage stage() const override { return Stage::supply; }
  /// Whether a framework bundles it is known only when all packages are.
  [[nodiscard]] Stage turn(const CandidateSet& allowed) const override {
    return allowed.contains(bundled) ? Stage::last : stage();
  }
  [[nodiscard]] int precedence(const CandidateSet& allowed) const override { return component_.precedence(allowed); }
  void introduce() override;
  std::size_t choose(const CandidateSet& allowed, const Choices& so_far) override;
  void examine(std::size_t candidate, const Choices& so_far) override;

  void record(std::size_t candidate, const Choices& solution, Draft& draft) override;

  /// Restricts the ways to those that serve `user`'s subject, a framework.
  void serve(Fact user, recipe::Supply supply);
  [[nodiscard]] lock::Provider provider(const Choices& solution) const;
  /// Of a solution that takes them.
  [[nodiscard]] FoundArchives chosen_archives(const Choices& so_far) const;
  [[nodiscard]] CandidateSet among(std::initializer_list<Way> ways) const;

 private:
  bool state_justification(Way way, const Choices& so_far);
  void state_conda(std::size_t release, Way way);
  void state_wheels(std::size_t release, Way way);
  void state_archives(std::size_t release, const Choices& so_far);
  void state_tools(std::size_t release, const Choices& so_far);
  void state_assembler(std::size_t release, Way way, const Choices& so_far);
  [[nodiscard]] std::string assembler(const Choices& so_far) const;
  [[nodiscard]] bool is_from_a_file() const;
  [[nodiscard]] python::Range wished_range() const;

  const ComponentNode& component_;
  std::set<std::string> stated_;
};

inline SupplyNode& supply_node(Search& search, const std::string& component) {
  return search.node<SupplyNode>("supply of " + component, component_node(search, component));
}

}  // namespace gpuenv::resolve
