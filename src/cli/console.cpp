#include "console.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/fetch/redaction.hpp"
#include "gpuenv/os/system.hpp"

namespace gpuenv::cli {
namespace {

constexpr int red = 31;
constexpr int yellow = 33;
constexpr int cyan = 36;
constexpr std::size_t longest_excerpt = 160;

/// Returns the length of the UTF-8 sequence that `text` begins with. The result is 0 for a stray byte, and for a
/// control character from U+0080 on.
std::size_t sequence_length(std::string_view text) {
  const auto byte = [&](std::size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U; };
  if (byte(0) < 0xC2 || byte(0) > 0xF4 || (byte(0) == 0xC2 && byte(1) < 0xA0)) return 0;
  const std::size_t length = byte(0) < 0xE0 ? 2 : byte(0) < 0xF0 ? 3 : 4;
  for (std::size_t i = 1; i < length; ++i) {
    if ((byte(i) & 0xC0U) != 0x80U) return 0;
  }
  return length;
}

/// Replaces invalid UTF-8, and every control character but the newline, so that text from an index or a package cannot
/// send escape sequences to the terminal.
std::string printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const char c = text.front();
    const std::size_t length = static_cast<unsigned char>(c) < 0x80 ? 1 : sequence_length(text);
    if (length == 0 || (is_control(c) && c != '\n')) {
      out += is_space(c) ? ' ' : '?';
    } else {
      out += text.substr(0, length);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return out;
}

Strings censored(Strings lines) {
  for (std::string& line : lines) line = fetch::censored(line);
  return lines;
}

/// Writes to stderr with any credentials masked.
void write_diagnostic(const std::string& text) {
  static_cast<void>(os::write_to(os::Stream::errors, fetch::censored(text)));  // A failure could be reported nowhere.
}

}  // namespace

void print(std::string_view text) {
  if (!os::write_to(os::Stream::output, printable(text))) {
    throw Error(Failure::other, "cannot write to standard output");
  }
}

void print_json(const Value& value) {
  print(fetch::censored(to_json(value)));
}

void print_table(const std::vector<Strings>& rows, std::string_view indent) {
  std::vector<std::size_t> widths;
  for (const Strings& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Strings& row : rows) {
    std::string line(indent);
    for (std::size_t i = 0; i < row.size(); ++i) line += fmt::format("{:<{}}  ", row[i], widths[i]);
    text += line.erase(line.find_last_not_of(' ') + 1) + "\n";
  }
  print(text);
}

Value error_json(const Error& error) {
  Value json =
      Value::map().set("code", static_cast<int>(error.failure())).set("message", fetch::censored(error.what()));
  json.set("details", censored(error.details()))
      .set("hints", censored(error.hints()))
      .set("cause", error.cause() == Cause::none ? Value() : Value(to_string(error.cause())));
  const Location& where = error.location();
  return json.set("file", where.file.empty() ? Value() : Value(where.file))
      .set("line", where.line > 0 ? Value(where.line) : Value());
}

Console::Console(const os::Environment& environment)
    : animated_(os::terminal_width(os::Stream::errors) && os::lookup(environment, "TERM") != "dumb"),
      coloured_(animated_ && os::lookup(environment, "NO_COLOR").empty()) {}

std::string Console::label(std::string_view word, int colour) const {
  return coloured_ ? fmt::format("\033[1;{}m{}:\033[0m ", colour, word) : fmt::format("{}: ", word);
}

void Console::note(const std::string& message) {
  write(printable(message) + "\n");
}

void Console::warn(const std::string& message) {
  if (warned_.insert(message).second) write(label("warning", yellow) + printable(trim(message)) + "\n");
}

void Console::error(const Error& error) {
  const Location& where = error.location();
  // The location is left out for an error with details, since a chain of reasons cites its own lines.
  const bool placed = !where.file.empty() && error.details().empty();
  std::string text = label("error", red) + printable((placed ? where.str() + ": " : "") + error.what()) + "\n";
  if (placed && !trim(where.excerpt).empty()) {
    text +=
        printable(fmt::format("{:>4} | {}", where.line, fetch::censored(where.excerpt).substr(0, longest_excerpt))) +
        "\n";
  }
  for (const std::string& detail : error.details()) text += "  " + printable(detail) + "\n";
  for (const std::string& hint : error.hints()) text += label("hint", cyan) + printable(hint) + "\n";
  write(text);
}

void Console::progress(const std::vector<FileProgress>& files) {
  if (!progress_) progress_.emplace();
  const Strings events = progress_->update(files, Progress::Clock::now());
  if (!animated_) {
    for (const std::string& event : events) note(event);
  }
  show_waits();  // This also draws the bars.
}

void Console::end_progress() {
  const std::string summary = progress_ ? progress_->summary() : "";
  progress_.reset();
  show_waits();
  if (!summary.empty()) note(summary);
}

void Console::show_wait(const std::optional<WaitStatus>& wait) {
  waits_.update(wait, progress_.has_value(), WaitNotices::Clock::now());
  if (animated_) {
    redraw();
  } else if (const std::string line = waits_.take_log_line(); !line.empty()) {
    note(line);
  }
}

void Console::write(const std::string& text) {
  write_diagnostic(drawn_.empty() ? text : fmt::format("\033[{}F\033[J{}", drawn_.size(), text));
  drawn_.clear();
}

void Console::redraw() {
  const std::size_t width = os::terminal_width(os::Stream::errors).value_or(80);
  Strings lines = progress_ ? progress_->bars(width) : Strings();
  if (std::string status = waits_.status_line(width); !status.empty()) lines.push_back(std::move(status));
  if (lines == drawn_) return;
  // The escape sequences move the cursor up to the old lines (F), and erase the rest of a line (K) or the screen (J).
  std::string text = drawn_.empty() ? "" : fmt::format("\033[{}F", drawn_.size());
  for (const std::string& line : lines) text += replace_all(printable(line), "\n", " ") + "\033[K\n";
  write_diagnostic(text + "\033[J");
  drawn_ = std::move(lines);
}

}  // namespace gpuenv::cli
