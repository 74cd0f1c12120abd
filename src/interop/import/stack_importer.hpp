#pragma once

#include <map>

#include "gpuenv/recipe/index.hpp"
#include "import/dependency_file.hpp"
#include "import/manifest_draft.hpp"
#include "import/package_rules.hpp"

namespace gpuenv::interop {

/// A package in the file that stands for a framework.
struct FrameworkPackage {
  const recipe::Recipe* recipe = nullptr;
  std::string name;
  std::string version;    // This is a bare version or a range.
  bool is_exact = false;  // A bare version means that release, and not its series.
  Strings extras;
};

/// Turns "==1.2" and "1.2.*" into "1.2". A range is returned as it is.
std::string bare_version(std::string_view version);
/// Returns the framework that a package stands for, or null.
const recipe::Recipe* framework_of(std::string package, lock::Ecosystem ecosystem);
/// Tells whether a conda package stands for Python, for a component or for the full toolkit.
bool is_conda_stack_package(const std::string& package);
/// Tells whether a framework's package is only ever its CPU build, as tensorflow-cpu and onnxruntime are.
bool is_cpu_package(const recipe::Recipe& recipe, const std::string& name);

/// Collects what a file says about its frameworks, its Python and its components.
class StackImporter {
 public:
  StackImporter(Edition edition, StackDraft& draft, ImportResult& result)
      : edition_(edition), draft_(draft), result_(result) {}

  /// Records a version of Python or of a component. Of two versions that agree, such as "11" and "11.8", the more
  /// precise one is kept. Of two that disagree, the one with the stronger evidence is kept.
  void note_version(const std::string& name, std::string version, Evidence evidence);
  /// Takes the versions out of a framework's build string or label, such as "py3.10_cuda11.8_cudnn8_0".
  void read_build(std::string_view text);
  /// The URL of a framework's index, or of a team's copy of one, names the CUDA of its builds.
  void read_index(const std::string& url);
  void take_framework(FrameworkPackage package);
  [[nodiscard]] bool has(const recipe::Recipe& recipe) const;
  /// Writes the frameworks and the versions into the draft and the result.
  void finish();

 private:
  void merge(FrameworkPackage& known, const FrameworkPackage& package);
  void report_other_package(const FrameworkPackage& package);

  Edition edition_;
  StackDraft& draft_;
  ImportResult& result_;
  std::vector<FrameworkPackage> frameworks_;
  std::map<std::string, Evidence> evidence_;
};

}  // namespace gpuenv::interop
