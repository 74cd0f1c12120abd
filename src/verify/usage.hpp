// A check's result holds until something changes that its processes have used. What they used and what a package offers
// are both sets of keywords, so a package matters to a check if the two sets meet.
#pragma once

#include <mutex>
#include <set>

#include "gpuenv/prefix/file_manifest.hpp"

namespace gpuenv::verify {

/// A keyword is one of the following, or the name of a top-level module or of a package, as `keyword_for` spells it.
namespace keyword {
inline constexpr const char* always = "+";  // Every check uses this, and a package that any process may meet has it.
inline constexpr const char* libraries = "+so";     // A package with a shared library has this.
inline constexpr const char* plugins = "*";         // A package has this if it has entry points other than scripts.
inline constexpr const char* added = "+added";      // A package has this in the update that adds it.
inline constexpr const char* removed = "+removed";  // It has this in the one that removes or replaces it.
}  // namespace keyword

/// Collects what the child processes of one check have used. Several threads may add to it.
class Usage {
 public:
  explicit Usage(const fs::path& prefix);

  void add_keyword(std::string word);
  /// Takes what gpuenv_usage.py or the probe has put into an answer.
  void add_answer(const Value& answer);

  /// Returns a map with the `keywords`, and with what lies outside the prefix: the `files`, the directories of imported
  /// `packages`, and the `directories` of sys.path. It is null if a process could not tell what it used.
  [[nodiscard]] Value describe() const;

 private:
  void add_file(const std::string& file);

  const fs::path prefix_;
  const fs::path real_prefix_;
  mutable std::mutex mutex_;
  bool is_known_ = true;
  std::set<std::string> keywords_{keyword::always};
  std::set<std::string> files_;
  std::set<std::string> packages_;
  std::set<std::string> directories_;
};

/// Returns a digest of the present state of what lies outside the prefix, for a result of `Usage::describe`.
std::string state_outside(const Value& used);

/// Maps the `file` of each of these packages to the keywords that it offers.
std::map<std::string, Strings> keywords_of(const std::vector<const lock::Package*>& packages, const fs::path& prefix,
                                           const lock::Target& target, const prefix::FileManifest& file_manifest);

/// Returns a text that changes when the file or directory does.
std::string state_of(const fs::path& path);

}  // namespace gpuenv::verify
