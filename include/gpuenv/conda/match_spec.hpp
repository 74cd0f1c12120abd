#pragma once

#include <map>
#include <optional>
#include <string>

#include "gpuenv/conda/record.hpp"
#include "gpuenv/conda/version_spec.hpp"

namespace gpuenv::conda {

/// A query for conda packages (CEP 29), such as `numpy >=1.8 py27*` or `conda-forge::numpy=1.8[build_number='>2']`.
/// Note that `x 1.8` and `x=1.8=build` mean exactly 1.8, while `x=1.8` means 1.8.*.
class MatchSpec {
 public:
  static std::optional<MatchSpec> parse(std::string_view text);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Returns a field such as "version", "build", "channel" or "subdir", or an empty string when it was not given.
  [[nodiscard]] std::string field(const std::string& key) const;
  /// Lists the groups of optional dependencies that the spec asks for (CEP 44).
  [[nodiscard]] Strings extras() const;
  /// A spec with `when` counts only if all specs of one of these alternatives are installed (CEP 43). The result is
  /// empty for a spec that always counts.
  [[nodiscard]] const std::vector<std::vector<MatchSpec>>& conditions() const { return conditions_; }
  /// Returns the spec as a client that predates `when`, `extras` and `flags` can read it, or nullopt if it has none.
  [[nodiscard]] std::optional<MatchSpec> without_newer_keys() const;
  /// Compares all fields but the channel, the extras and the condition, which are left to the caller.
  [[nodiscard]] bool matches(const Record& record) const;
  /// If this is true, `matches` has one answer for two builds of a package, and for all that `ranks_before` puts
  /// between them.
  [[nodiscard]] bool is_uniform(const Record& a, const Record& b) const;
  /// Returns the canonical spelling.
  [[nodiscard]] std::string str() const;

 private:
  bool compile();
  bool compile_condition();

  std::string name_;
  std::map<std::string, std::string> fields_;
  std::optional<VersionSpec> version_;
  std::optional<VersionSpec> build_number_;
  std::function<bool(const std::string&)> build_;
  Strings flags_;
  std::vector<std::vector<MatchSpec>> conditions_;
};

/// Returns the package's name from a spec that has no channel, without parsing the rest.
std::string spec_name(std::string_view spec);

}  // namespace gpuenv::conda
