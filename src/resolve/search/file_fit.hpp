#pragma once

#include "gpuenv/python/interpreter.hpp"
#include "gpuenv/resolve/search.hpp"

namespace gpuenv::resolve {

/// Judges the files of a Python package's release by what their index says about them.
class FileFit {
 public:
  /// A release fits if it has a wheel for one of the `interpreters`, which are all for the same machine.
  explicit FileFit(std::vector<python::Interpreter> interpreters);

  [[nodiscard]] ReleaseFit judge(std::vector<const python::IndexFile*> files) const;

 private:
  [[nodiscard]] ReleaseFit without_platform(const std::vector<const python::IndexFile*>& wheels) const;

  std::vector<python::Interpreter> interpreters_;
  std::vector<python::TagOrder> tags_;  // There is one for each interpreter.
};

}  // namespace gpuenv::resolve
