// Remembers what the checks of a generation have shown, in .gpuenv/checks.json, so that an update runs only those that
// it can affect. A result holds for as long as three things stay the same:
//
// - the circumstances of all checks, which `circumstances_of` describes,
// - every package that offers a keyword which the check has used (see usage.hpp),
// - the files outside the prefix that the check has used.
//
// A result with a finding is never remembered, since its cause may have been mended in a way that none of these shows.
#pragma once

#include <functional>

#include "gpuenv/prefix/survey.hpp"
#include "gpuenv/verify/verify.hpp"
#include "usage.hpp"

namespace gpuenv::verify {

class Memory {
 public:
  /// Makes a memory that recalls nothing and keeps nothing.
  Memory() = default;
  Memory(const VerifyInput& input, const prefix::FileManifest& file_manifest, const prefix::Survey& survey,
         bool may_recall);

  /// Returns all checks but `files`, if this very generation has been checked for `question` and nothing needs to run.
  [[nodiscard]] std::optional<std::vector<Check>> recall_all(const std::string& question) const;
  /// Tells whether a result holds for `id`, which names one check or one import.
  [[nodiscard]] bool has(const std::string& id) const { return results_.contains(id); }
  /// Tells whether a result holds for each id of the record that begins with `kind`.
  [[nodiscard]] bool has_all(std::string_view kind) const;
  /// Returns null if no result holds.
  Value recall(const std::string& id);
  std::optional<Check> recall_check(const std::string& id);

  /// Returns a collector for one check that is about to run.
  [[nodiscard]] std::shared_ptr<Usage> watch() const;
  /// Notes that `id` has to run, now and next time.
  void forget(const std::string& id);
  /// Notes that `id` has run. A null `result` says that it has to run again next time.
  void keep(const std::string& id, Value result, const Usage& usage);
  /// Does the same for a check, which has to run again unless it has passed.
  void keep_check(const std::string& id, const Check& check, const Usage& usage);

  /// Replaces the record with what has been recalled or kept, unless the home is read-only.
  void save(const std::string& question, const Report& report) const;

 private:
  void read(const Value& record, const std::set<std::string>& changed);

  fs::path prefix_;
  std::string site_packages_;
  std::string circumstances_;
  TextMap packages_;  // This maps a text that identifies a package's files to its keywords.
  std::map<std::string, Value> results_;
  Strings outdated_;
  Value whole_;
  std::map<std::string, Value> kept_;
};

}  // namespace gpuenv::verify
