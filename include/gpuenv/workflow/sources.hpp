// Where each source is. docs/sources.md gives the order of the look-up.
#pragma once

#include "gpuenv/fetch/cache.hpp"
#include "gpuenv/manifest/manifest.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::workflow {

/// gpuenv's own configuration file.
struct UserConfig {
  TextMap sources;

  /// A missing file is an empty one.
  static UserConfig read(const fs::path& file);
  void write(const fs::path& file) const;
};

/// The sources that a mirror's name stands for. An unknown name is Failure::input.
TextMap mirror_preset(const std::string& name);

struct Address {
  std::string url;
  std::string origin;  // the variable, file or program that gave it
  Strings mirrors;     // to try in turn when that one fails
};

/// An address as a person wrote it, or several: one a line, or URLs apart by spaces. What is no URL or folder is
/// Failure::input.
Address parse_address(const std::string& text, const std::string& origin, const fs::path& relative_to);

class Sources {
 public:
  /// `manifest` may be null.
  Sources(const Settings& settings, const manifest::Manifest* manifest, const fetch::Cache& cache);

  /// Contacts nothing.
  [[nodiscard]] std::optional<Address> find(const std::string& source) const;
  /// Without an address, Failure::input and the command that sets one.
  [[nodiscard]] std::string url(const std::string& source) const;
  /// Whether `fail_over` would.
  [[nodiscard]] bool has_fallback(const std::string& source) const;
  /// Makes `url` give the source's next address. False when there is none.
  bool fail_over(const std::string& source);
  /// The standard ones, and then those that are configured.
  [[nodiscard]] Strings names() const;

 private:
  const Settings& settings_;
  const manifest::Manifest* manifest_;
  const fetch::Cache& cache_;
  UserConfig config_;
  mutable std::map<std::string, Strings> remaining_;  // the first is in use
};

/// For code from packages: without the variables that may hold a source's credentials.
os::Environment without_secrets(os::Environment environment);

}  // namespace gpuenv::workflow
