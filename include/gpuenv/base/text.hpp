// Small string helpers. Unless one says otherwise, it interprets only ASCII and passes other bytes through.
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
/// Tells whether `text` is not empty and holds only letters, digits and the characters of `extra`.
bool is_word(std::string_view text, std::string_view extra);

/// Tells whether `text` has the typographic quotes that word processors and web pages put in place of straight ones.
bool has_curly_quotes(std::string_view text);

/// Removes white space from both ends. That includes Unicode's spaces, which come with text pasted from a web page.
std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
std::string upper(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// Splits at every `separator`, keeping empty parts.
Strings split(std::string_view text, char separator);
/// Splits at runs of white space.
Strings words(std::string_view text);
/// Returns the text before and after the first `separator`. Without a separator, the first part is all of the text.
std::pair<std::string_view, std::string_view> cut(std::string_view text, std::string_view separator);
std::string join(const Strings& parts, std::string_view separator);
/// Returns the last `count` lines that are not blank.
Strings last_lines(std::string_view text, std::size_t count);

/// Returns nullopt unless `text` is all digits and the number fits into 64 bits.
std::optional<std::uint64_t> parse_unsigned(std::string_view text);
/// Matches all of `text` against a pattern in which `*` stands for any run of characters and nothing else is special.
bool glob_matches(std::string_view pattern, std::string_view text);

/// Returns "did you mean 'x'?" for the candidate that is nearest to `typed`, or an empty string when none is near.
std::string did_you_mean(std::string_view typed, const Strings& candidates);
/// Returns the result of `did_you_mean`, or else "the <plural> are: a, b, c".
std::string nearest_or_all(std::string_view typed, const Strings& candidates, std::string_view plural);
/// Returns a number with its noun, as in "1 file" and "2 files".
std::string counted(std::size_t count, std::string_view noun);
/// Joins items as a sentence does: "a", "a and b", "a, b and c".
std::string listed(const Strings& items);
/// Joins at most twelve items and counts the others, as in "a, b, c and 4 more".
std::string some_of(const Strings& items);
/// Returns a size in decimal units, such as "661.2 MB".
std::string format_bytes(std::uint64_t bytes);
/// Quotes `text`, where that is needed, so that a POSIX shell reads it as one word.
std::string shell_quote(std::string_view text);

/// Converts the bytes of a text file to UTF-8 with LF line ends and without a byte-order mark. The file may be in
/// UTF-8, UTF-16 or UTF-32. Bytes of any other encoding, such as Latin-1, are passed through.
std::string decode_text(std::string_view bytes);

}  // namespace gpuenv
