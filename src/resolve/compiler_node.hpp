#pragma once

#include "archives.hpp"
#include "supply_node.hpp"

namespace gpuenv::resolve {

/// nvcc, the headers and a host compiler: who provides them. The version is CUDA's, and so is the runtime.
class CompilerNode final : public Node {
 public:
  enum Way : std::size_t { wheels, conda, archives };

  explicit CompilerNode(Search& search)
      : Node(search), cuda_(component_node(search, "cuda")), supply_(supply_node(search, "cuda")) {}

  [[nodiscard]] std::string name() const override { return "nvcc"; }
  [[nodiscard]] std::size_t size() const override { return archives + 1; }
  [[nodiscard]] std::string version(std::size_t /*candidate*/) const override { return ""; }
  [[nodiscard]] Stage stage() const override { return Stage::compiler; }
  void introduce() override;
  std::size_t choose(const CandidateSet& allowed, const Choices& /*so_far*/) override {
    return allowed.members().front();
  }
  void examine(std::size_t candidate, const Choices& so_far) override;
  void record(std::size_t candidate, const Choices& solution, Draft& draft) override;

 private:
  void require_conda(std::size_t release, const std::string& spec, const std::vector<Term>& conditions);
  [[nodiscard]] ArchiveQuery query(const Choices& so_far) const;

  const ComponentNode& cuda_;
  const SupplyNode& supply_;
  std::set<std::string> stated_;
};

inline CompilerNode& compiler_node(Search& search) {
  return search.node<CompilerNode>("compiler");
}

}  // namespace gpuenv::resolve
