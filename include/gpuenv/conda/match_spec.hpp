#pragma once

#include <map>
#include <optional>
#include <string>

#include "gpuenv/conda/record.hpp"

namespace gpuenv::conda {

/// A query for packages (CEP 29): `numpy >=1.8 py27*`, `conda-forge::numpy=1.8[build_number='>2']`.
/// `x 1.8` and `x=1.8=build` mean exactly 1.8, while `x=1.8` means 1.8.*.
class MatchSpec {
 public:
  static std::optional<MatchSpec> parse(std::string_view text);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// "version", "build", "channel", "subdir" and so on; empty when not given.
  [[nodiscard]] std::string field(const std::string& key) const;
  /// Looks at all but the channel, which decides where records are sought.
  [[nodiscard]] bool matches(const Record& record) const;
  /// The canonical spelling.
  [[nodiscard]] std::string str() const;

 private:
  bool compile();

  std::string name_;
  std::map<std::string, std::string> fields_;
  std::optional<VersionSpec> version_;
  std::optional<VersionSpec> build_number_;
  std::function<bool(const std::string&)> build_;
};

/// The name alone, cheaply, of a spec without a channel.
std::string spec_name(std::string_view spec);

}  // namespace gpuenv::conda
