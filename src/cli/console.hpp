// All printing goes through this file. Results go to stdout, and progress and diagnostics to stderr. Text from packages
// and indexes passes through here, so control characters are removed, and credentials from JSON and from stderr.
#pragma once

#include <chrono>
#include <optional>
#include <set>

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/base/value.hpp"
#include "progress.hpp"
#include "wait_notices.hpp"

namespace gpuenv::cli {

/// Prints to stdout, and adds no newline.
void print(std::string_view text);
/// Prints a value to stdout as JSON, with any credentials masked.
void print_json(const Value& value);
/// Prints rows in aligned columns. The last column may be of any width.
void print_table(const std::vector<Strings>& rows, std::string_view indent = "");
/// Returns the value of the JSON key `error`.
Value error_json(const Error& error);

/// The `Reporter` that writes to stderr, and that shows what the command is waiting for. It draws progress bars and a
/// status line on a terminal, and prints plain lines anywhere else.
class Console final : public Reporter {
 public:
  explicit Console(const os::Environment& environment);

  void note(const std::string& message) override;
  /// Prints each distinct warning only once.
  void warn(const std::string& message) override;
  void error(const Error& error);
  void progress(const std::vector<FileProgress>& files) override;
  void end_progress() override;

 private:
  [[nodiscard]] std::string label(std::string_view word, int colour) const;
  void show_wait(const std::optional<WaitStatus>& wait);
  /// Writes text that stays, above the bars and the status line.
  void write(const std::string& text);
  /// Replaces the bars and the status line on the screen with the present ones.
  void redraw();

  bool animated_;
  bool coloured_;
  std::set<std::string> warned_;
  std::optional<Progress> progress_;
  WaitNotices waits_;
  Strings drawn_;
  WaitWatcher watcher_{[this](const std::optional<WaitStatus>& wait) { show_wait(wait); }};
};

}  // namespace gpuenv::cli
