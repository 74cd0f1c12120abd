// Remembers what the checks of a generation have shown, so that an update runs only those that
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
#include "gpuenv/verify/input.hpp"
#include "gpuenv/verify/report.hpp"
#include "usage.hpp"

namespace gpuenv::verify {

/// Returns the generation's last report, if that answered the same `question`, each of its results holds, and the
/// prefix has not been touched since. This takes no survey.
std::optional<Report> recall_report(const VerifyInput& input, const std::string& question);

class Memory {
 public:
  /// Makes a memory that recalls nothing and keeps nothing.
  Memory() = default;
  Memory(const VerifyInput& input, const prefix::FileManifest& file_manifest, const prefix::Survey& survey,
         bool may_recall);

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

  /// Tells whether every check that has started a process can be recalled next time.
  [[nodiscard]] bool is_complete() const;
  /// Replaces the generation's record with what has been recalled or kept.
  void save() const;
  /// Does the same, and adds the report for `recall_report`. `watched` is the result of `prefix::start_watching`.
  void save_with(const Report& report, const std::string& question, std::uint64_t watched) const;

 private:
  void read(const Value& record, const std::set<std::string>& changed);
  [[nodiscard]] Value record() const;

  fs::path prefix_;
  std::string circumstances_;
  TextMap packages_;  // This maps a text that identifies a package's files to its keywords.
  std::map<std::string, Value> results_;
  Strings outdated_;
  std::map<std::string, Value> kept_;
};

}  // namespace gpuenv::verify
