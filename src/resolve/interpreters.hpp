// The builds of conda's `python`, seen from the Python side. Wheels and markers depend on which one is
// chosen, so every incompatibility drawn from them names the builds for which it holds.
#pragma once

#include "conda_node.hpp"
#include "gpuenv/python/interpreter.hpp"

namespace gpuenv::resolve {

/// All builds of one version and ABI.
struct Python {
  python::Interpreter interpreter;
  python::MarkerEnvironment markers;
  CandidateSet builds;
  std::size_t first_build = 0;
};

class Interpreters {
 public:
  Interpreters(CondaNode& node, const gpu::HostFacts& host);

  [[nodiscard]] CondaNode& node() const { return node_; }
  /// Python is decided before any Python package.
  [[nodiscard]] const Python& chosen(const Choices& choices) const;
  [[nodiscard]] const conda::Record& chosen_build(const Choices& choices) const;
  const python::TagOrder& tags(const Python& python);

  template <class Predicate>
  [[nodiscard]] CandidateSet where(Predicate holds) const {
    CandidateSet builds(node_.size());
    for (const Python& python : pythons_) {
      if (holds(python)) builds = builds | python.builds;
    }
    return builds;
  }

  /// Of `allowed`, the final releases if there are any, and of those the ones for which most of the
  /// releases in `wheel_tags` have a wheel.
  CandidateSet preferred(const CandidateSet& allowed, const std::map<std::string, Strings>& wheel_tags);

 private:
  CondaNode& node_;
  std::vector<Python> pythons_;
  std::map<std::string, python::TagOrder> tags_;  // by ABI
};

}  // namespace gpuenv::resolve
