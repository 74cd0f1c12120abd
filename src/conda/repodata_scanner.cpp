// Each function that measures or reads something at the start of a text returns its length, or 0 if the text ends
// first.
#include "repodata_scanner.hpp"

#include <algorithm>

#include "gpuenv/base/error.hpp"
#include "record_reader.hpp"

namespace gpuenv::conda {
namespace {

constexpr std::size_t longest_token = 64'000'000;
constexpr std::size_t deepest_nesting = 1024;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

bool is_json_blank(char c) {
  return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

std::size_t after_blanks(std::string_view text, std::size_t at) {
  while (at < text.size() && is_json_blank(text[at])) ++at;
  return at;
}

std::size_t string_length(std::string_view text) {
  for (std::size_t at = text.find('"', 1); at != std::string_view::npos; at = text.find('"', at + 1)) {
    const std::size_t backslashes = at - 1 - text.find_last_not_of('\\', at - 1);
    if (backslashes % 2 == 0) return at + 1;
  }
  return 0;
}

std::size_t object_length(std::string_view text) {
  // Nearly every record has no escape and no further brace, and then ends at the first one that is outside a string.
  const std::size_t brace = text.find('}');
  if (brace == std::string_view::npos) return 0;
  const std::string_view inside = text.substr(1, brace - 1);
  if (!contains(inside, "{") && !contains(inside, "\\") && std::ranges::count(inside, '"') % 2 == 0) return brace + 1;

  std::size_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') {
      const std::size_t length = string_length(text.substr(at));
      if (length == 0) return 0;
      at += length - 1;
    } else if (text[at] == '{') {
      ++depth;
    } else if (text[at] == '}' && --depth == 0) {
      return at + 1;
    }
  }
  return 0;
}

}  // namespace

void RepodataScanner::feed(std::string_view piece) {
  unread_.append(piece);
  // Waiting for twice as much keeps a long token from being measured again for each piece.
  if (unread_.size() >= std::min(2 * incomplete_, longest_token + 1)) scan();
}

void RepodataScanner::finish() {
  scan();
  if (!scopes_.empty()) fail("it is cut short");
}

void RepodataScanner::scan() {
  const std::string_view text = unread_;
  std::size_t at = after_blanks(text, 0);
  while (at < text.size()) {
    const std::size_t length = read_token(text.substr(at));
    if (length == 0) break;
    at = after_blanks(text, at + length);
  }
  unread_.erase(0, at);
  incomplete_ = unread_.size();
  if (incomplete_ > longest_token) fail("one of its entries is larger than " + format_bytes(longest_token));
}

std::size_t RepodataScanner::read_token(std::string_view text) {
  const char first = text.front();
  if (expected_ == Expected::nothing) fail("it goes on after its end");
  if (expected_ == Expected::document) {
    if (contains(byte_order_mark, text.substr(0, 1))) return 1;
    if (first != '{') fail("it is not a JSON object");
    scopes_.push_back(Scope::root);
    expected_ = Expected::first_item;
    return 1;
  }
  const bool is_array = scopes_.back() == Scope::array;
  if (expected_ != Expected::item && first == (is_array ? ']' : '}')) {
    scopes_.pop_back();
    expected_ = scopes_.empty() ? Expected::nothing : Expected::separator;
    return 1;
  }
  if (expected_ != Expected::separator) return is_array ? read_value("", text) : read_member(text);
  if (first != ',') fail("a comma is missing");
  expected_ = Expected::item;
  return 1;
}

std::size_t RepodataScanner::read_member(std::string_view text) {
  if (text.front() != '"') fail("a key is missing");
  const std::size_t key_length = string_length(text);
  const std::size_t colon = after_blanks(text, key_length);
  if (key_length == 0 || colon == text.size()) return 0;
  if (text[colon] != ':') fail("a colon is missing");
  const std::size_t value = after_blanks(text, colon + 1);
  if (value == text.size()) return 0;

  std::string_view key = text.substr(1, key_length - 2);
  std::string plain_key;
  if (contains(key, "\\")) key = plain_key = unescaped(text.substr(0, key_length));
  const std::size_t length =
      scopes_.back() == Scope::records ? read_record(key, text.substr(value)) : read_value(key, text.substr(value));
  return length == 0 ? 0 : value + length;
}

/// Of an object or an array this reads only the opening bracket.
std::size_t RepodataScanner::read_value(std::string_view key, std::string_view text) {
  if (text.front() == '{' || text.front() == '[') {
    if (scopes_.size() == deepest_nesting) fail("it is nested too deeply");
    scopes_.push_back(text.front() == '[' ? Scope::array : scope_of_object(key));
    expected_ = Expected::first_item;
    return 1;
  }
  std::size_t length = 0;
  if (text.front() == '"') {
    length = string_length(text);
    if (length > 0 && scopes_.back() == Scope::info && key == "base_url") base_url_ = unescaped(text.substr(0, length));
  } else if (const std::size_t end = text.find_first_of(",]} \n\r\t"); end != std::string_view::npos) {
    if (!is_word(text.substr(0, end), "+-.")) fail("a value is missing");
    length = end;
  }
  if (length > 0) expected_ = Expected::separator;
  return length;
}

std::size_t RepodataScanner::read_record(std::string_view key, std::string_view text) {
  if (text.front() != '{') fail("a record is not an object");
  const std::size_t length = object_length(text);
  if (length == 0) return 0;
  const RawRecord record{file_.assign(key).append(ending_), text.substr(0, length)};
  constexpr std::string_view zero("\0", 1);
  if (contains(record.file, zero) || contains(record.json, zero)) fail("a record has a null character");
  take_(record);
  expected_ = Expected::separator;
  return length;
}

RepodataScanner::Scope RepodataScanner::scope_of_object(std::string_view key) {
  if (scopes_.back() == Scope::formats) {
    ending_.assign(".").append(key);
    return is_package_file(ending_) ? Scope::records : Scope::other_object;
  }
  if (scopes_.back() != Scope::root) return Scope::other_object;
  ending_.clear();
  if (key == "packages" || key == "packages.conda") return Scope::records;
  return key == "info" ? Scope::info : key == "v3" ? Scope::formats : Scope::other_object;
}

std::string RepodataScanner::unescaped(std::string_view quoted) const {
  try {
    return parse_json(quoted, origin_).text();
  } catch (const Error&) {
    fail("a string is malformed");
  }
}

void RepodataScanner::fail(std::string_view problem) const {
  throw Error(Failure::download, origin_ + " is not a conda index: " + std::string(problem));
}

}  // namespace gpuenv::conda
