#include "gpuenv/logs/traceback.hpp"

#include <algorithm>
#include <utility>

namespace gpuenv::logs {
namespace {

constexpr std::size_t longest_line = 1000;
constexpr std::size_t longest_prefix = 120;
constexpr std::size_t most_lines = 24;  // A message, or the source of one frame, has no more lines than this.
constexpr std::size_t most_frames = 200;
constexpr std::size_t most_chained = 8;
constexpr std::size_t most_tracebacks = 32;

bool is_exception_name(std::string_view name) {
  return is_word(name, "._") && (name.ends_with("Error") || name.ends_with("Exception"));
}

/// Returns the part of a line from an exception's name on, such as "ImportError: ...", or nothing if it has none.
std::string_view quoted_error(std::string_view line) {
  const std::size_t at = line.find("Error: ");
  if (at == std::string_view::npos || at == 0 || !is_letter(line[at - 1])) return {};
  std::size_t begin = at;
  while (begin > 0 && (is_alnum(line[begin - 1]) || line[begin - 1] == '.' || line[begin - 1] == '_')) --begin;
  return line.substr(begin);
}

}  // namespace

void TracebackReader::read(std::string_view line, std::uint64_t number) {
  if (state_ == State::outside && !contains(line, "File ") && !contains(line, "Error: ")) return;
  // A log's encoding is unknown, so bytes outside ASCII become '?'.
  std::string ascii(line.substr(0, longest_line));
  std::replace_if(
      ascii.begin(), ascii.end(), [](char c) { return static_cast<unsigned char>(c) > '~'; }, '?');
  line = ascii;
  if (read_frame(line)) return;
  if (state_ == State::frames) return read_in_frames(line, number);
  if (state_ == State::message) {
    const bool wraps = contains(line, "The above exception was the direct cause");
    if (wraps || contains(line, "During handling of the above exception")) {
      state_ = State::linked;
      wraps_ = wraps;
      return;
    }
  }
  const std::string_view error = quoted_error(line);
  if (!error.empty() && (state_ != State::message || is_exception_name(cut(trim(without_prefix(line)), ":").first))) {
    begin_exception();
    current_.back().line = trim(error);
    current_.back().line_number = number;
    prefix_ = line.size() - error.size();
    state_ = State::message;
  } else if (state_ == State::message) {
    const std::string_view text = trim(without_prefix(line));
    if (current_.back().more.size() >= most_lines || text.starts_with("Traceback (")) return end_traceback();
    if (!text.empty()) current_.back().more.emplace_back(text);
  }
}

std::vector<Traceback> TracebackReader::finish() {
  end_traceback();
  return std::move(found_);
}

/// Reads `File "a.py", line 3, in f`, or IPython's `File a.py:3, in f`.
bool TracebackReader::read_frame(std::string_view line) {
  const std::size_t at = line.find("File ");
  if (at > longest_prefix) return false;
  const auto [location, function] = cut(line.substr(at + 5), ", in ");
  std::string_view file;
  if (location.starts_with('"') && contains(location, "\", line ")) {
    file = cut(location.substr(1), "\", line ").first;
  } else if (const std::size_t end = location.rfind(".py:");
             end != std::string_view::npos && parse_unsigned(trim(location.substr(end + 4)))) {
    file = location.substr(0, end + 3);
  } else {
    return false;
  }
  if (state_ != State::frames) begin_exception();
  std::vector<Frame>& frames = current_.back().frames;
  if (frames.size() == most_frames) frames.erase(frames.begin());
  frames.push_back({std::string(file), std::string(trim(cut(function, "(").first))});
  // Python indents a frame by two spaces, which a log that was copied from a web page may have lost.
  prefix_ = line.substr(0, at).ends_with("  ") ? at - 2 : at;
  since_frame_ = 0;
  state_ = State::frames;
  return true;
}

/// Takes a line after a frame, which is either its source or the exception.
void TracebackReader::read_in_frames(std::string_view line, std::uint64_t number) {
  const std::string_view own = without_prefix(line);
  const std::string_view text = trim(own);
  const std::string_view name = cut(text, ":").first;
  Exception& exception = current_.back();
  const bool is_flush = !own.empty() && !is_space(own.front());
  const bool is_error =
      is_flush && is_word(name, "._") && !is_digit(name.front()) && (is_exception_name(name) || contains(text, ": "));
  const std::string_view error = is_error ? text : is_flush || since_frame_ > 0 ? quoted_error(line) : "";
  if (is_error || (!error.empty() && (is_flush || error == text))) {
    exception.line = error;
    exception.line_number = number;
    state_ = State::message;
  } else if (++since_frame_ > most_lines) {
    end_traceback();
  } else if (text.find_first_not_of("^~ ") != std::string_view::npos) {
    std::string& code = exception.frames.back().code;
    code += (code.empty() ? "" : " ") + std::string(text);
  }
}

void TracebackReader::begin_exception() {
  const bool is_linked = state_ == State::linked;
  if (!is_linked) end_traceback();
  if (current_.size() == most_chained) current_.pop_back();
  current_.push_back({.wraps = is_linked && wraps_});
}

void TracebackReader::end_traceback() {
  state_ = State::outside;
  Traceback traceback = std::exchange(current_, {});
  if (!traceback.empty() && traceback.back().line.empty()) traceback.pop_back();
  if (traceback.empty()) return;
  const auto is_same = [&](const Traceback& other) {
    return other.front().line == traceback.front().line && other.back().line == traceback.back().line &&
           other.back().frames.size() == traceback.back().frames.size();
  };
  if (std::any_of(found_.begin(), found_.end(), is_same)) return;
  if (found_.size() == most_tracebacks) found_.pop_back();
  found_.push_back(std::move(traceback));
}

std::string_view TracebackReader::without_prefix(std::string_view line) const {
  return line.substr(std::min(prefix_, line.size()));
}

}  // namespace gpuenv::logs
