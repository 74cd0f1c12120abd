#pragma once

#include <array>

#include "stack/component_source.hpp"

namespace gpuenv::resolve {

/// Where nvcc, the headers and a host compiler come from. The compiler's version is always that of CUDA.
class CompilerPackage final : public SolverPackage {
 public:
  static constexpr PackageKind kind = PackageKind::compiler;

  explicit CompilerPackage(StackContext& stack)
      : stack_(stack), cuda_(component_package(stack, cuda_name)), runtime_(source_package(stack, cuda_name)) {}

  [[nodiscard]] std::string name() const override { return "nvcc"; }
  [[nodiscard]] std::size_t size() const override { return sources.size(); }
  [[nodiscard]] Priority priority(const CandidateSet& /*allowed*/) const override { return {Stage::compiler}; }
  void add_constraints() override;

  static ComponentSource source_at(std::size_t candidate) { return sources.at(candidate); }
  [[nodiscard]] CandidateSet from(ComponentSource source) const {
    return where([&](std::size_t i) { return source_at(i) == source; });
  }

  [[nodiscard]] const ComponentPackage& cuda() const { return cuda_; }
  /// Returns the package that decides where CUDA's runtime comes from.
  [[nodiscard]] const ComponentSourcePackage& runtime() const { return runtime_; }
  /// Returns the recipes' description of the chosen CUDA's compiler.
  [[nodiscard]] const recipe::Compiler& description(const Choices& so_far) const {
    return *stack_.request.recipes().compiler(cuda_.chosen(so_far).series);
  }

 private:
  static constexpr std::array sources{ComponentSource::wheels, ComponentSource::conda, ComponentSource::archives};

  StackContext& stack_;
  const ComponentPackage& cuda_;
  const ComponentSourcePackage& runtime_;
};

inline CompilerPackage& compiler_package(StackContext& stack) {
  return stack.provider.get<CompilerPackage>("", stack);
}

}  // namespace gpuenv::resolve
