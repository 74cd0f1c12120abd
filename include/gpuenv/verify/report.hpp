// `verify`, `doctor` and `audit` each return a report, which is a list of checks with their findings.
#pragma once

#include <string>
#include <vector>

#include "gpuenv/base/cause.hpp"
#include "gpuenv/base/value.hpp"
#include "gpuenv/nvidia/fit.hpp"
#include "gpuenv/verify/import_failure.hpp"

namespace gpuenv::verify {

/// A check that could not run is `skipped`, and never `passed`.
enum class Status { passed, warning, failed, skipped };
std::string to_string(Status status);

/// This names the likeliest cause of a finding. gpuenv's own checks give a `Cause`. A message of a recipe may give any
/// name, because a team can add causes of its own.
class FindingCause {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): every `Cause` is a valid value
  FindingCause(Cause cause) : name_(to_string(cause)) {}
  static FindingCause from_recipe(std::string name) { return FindingCause(std::move(name)); }

  [[nodiscard]] const std::string& str() const { return name_; }
  bool operator==(const FindingCause&) const = default;

 private:
  explicit FindingCause(std::string name) : name_(std::move(name)) {}

  std::string name_;
};

/// A `Finding` is one problem that a check found, with advice on how to fix it.
struct Finding {
  Status status = Status::failed;  // This is `failed` or `warning`.
  FindingCause cause = Cause::unknown;
  std::string detail;
  std::string fix;
};

struct Check {
  std::string name;
  Status status = Status::skipped;
  std::string detail;
  bool needs_gpu = false;
  std::vector<Finding> findings;
  Value facts;                 // This holds what was measured, such as versions, files and times.
  bool applies = true;         // If this is false, the environment has nothing of what the check is about.
  bool is_settled = false;     // It was skipped for a reason that holds for as long as a pass would.
  bool is_remembered = false;  // An earlier run has shown this, and nothing that it depends on has changed since.
  Strings remembered_for;      // If that is true of only some of the packages that it tries, these are they.
};

inline constexpr const char* skipped_as_asked = "--skip was given";

/// Returns a skipped check that has no bearing on the environment, and that the printed report therefore leaves out.
Check not_applicable(std::string name, std::string reason);
/// Returns a check with the worst status of its findings. Without findings it has passed, and `summary` is its detail.
Check conclude(std::string name, std::vector<Finding> findings, const std::string& summary);

/// A package that no recipe describes, and whose GPU code cannot run on a machine.
struct MissingCode {
  std::string package;
  nvidia::Fit fit;
  nvidia::TargetHost host;
};

struct Report {
  std::vector<Check> checks;
  std::vector<ImportFailure> import_failures;  // These come from the checks `framework` and `imports`.
  bool strict = false;                         // A warning counts as a failure.
  std::vector<MissingCode> missing_code;       // These come from the check `architectures`.

  /// Tells whether no check failed, and if `strict` is set, whether none warned.
  [[nodiscard]] bool ok() const;
  /// Tells whether no check failed, and every check that needs a GPU ran on one and passed.
  [[nodiscard]] bool gpu_verified() const;
  /// Returns the findings of all checks, with the one to fix first at the front.
  [[nodiscard]] std::vector<Finding> findings() const;
};

}  // namespace gpuenv::verify
