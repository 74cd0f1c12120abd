// Small string helpers. All of them work on ASCII and pass other bytes through.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gpuenv {

using Strings = std::vector<std::string>;

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
constexpr bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
constexpr bool is_alnum(char c) {
  return is_digit(c) || is_letter(c);
}
constexpr bool is_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}
constexpr bool is_control(char c) {
  return static_cast<unsigned char>(c) < ' ' || c == '\x7f';
}
constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool contains(const Strings& list, std::string_view item);
/// Whether `text` is not empty and holds only letters, digits and the characters of `extra`.
bool is_word(std::string_view text, std::string_view extra);

/// As word processors and web pages make them.
bool has_curly_quotes(std::string_view text);

/// Also takes off Unicode's spaces, which come along when text is pasted from a web page.
std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
std::string upper(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// Splits at every `separator`, keeping empty parts.
Strings split(std::string_view text, char separator);
/// Splits at runs of white space.
Strings words(std::string_view text);
/// The text before and after the first `separator`; the second part is empty when there is none.
std::pair<std::string_view, std::string_view> cut(std::string_view text, std::string_view separator);
std::string join(const Strings& parts, std::string_view separator);
/// The last `count` lines that are not blank.
Strings last_lines(std::string_view text, std::size_t count);

/// Digits only, and small enough for 64 bits.
std::optional<std::uint64_t> parse_unsigned(std::string_view text);
/// `*` matches any run of characters; nothing else is special.
bool glob_matches(std::string_view pattern, std::string_view text);

/// "did you mean 'x'?" for the candidate nearest to `typed`, or nothing when none is near.
std::string did_you_mean(std::string_view typed, const Strings& candidates);
/// The same, or else "the <plural> are a, b, c".
std::string nearest_or_all(std::string_view typed, const Strings& candidates, std::string_view plural);
/// "1 file", "2 files".
std::string counted(std::size_t count, std::string_view noun);
/// Joins items as a sentence does: "a", "a and b", "a, b and c".
std::string listed(const Strings& items);
/// The first dozen items of a list: "a, b, c and 4 more".
std::string some_of(const Strings& items);
/// "661.2 MB".
std::string format_bytes(std::uint64_t bytes);
/// One word for a POSIX shell.
std::string shell_quote(std::string_view text);

/// A text file's bytes as UTF-8 with LF line ends, whatever its byte-order mark and line ends were.
std::string decode_text(std::string_view bytes);

}  // namespace gpuenv
