#include "gpuenv/base/text.hpp"

#include <fmt/core.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/stream.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace gpuenv {
namespace {

constexpr std::array<std::string_view, 19> wide_spaces{
    "\u0085", "\u00A0", "\u1680", "\u2000", "\u2001", "\u2002", "\u2003", "\u2004", "\u2005", "\u2006",
    "\u2007", "\u2008", "\u2009", "\u200A", "\u2028", "\u2029", "\u202F", "\u205F", "\u3000"};

bool is_ascii(char c) {
  return static_cast<unsigned char>(c) < 0x80;
}

/// Counts the edits that turn one text into the other. Swapping two neighbouring characters is one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] =
          std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

/// RapidJSON's stream recognises the encoding and decodes it. It is used for this alone, because it is all in headers
/// and so adds nothing to the start of a command, whereas iconv recognises no encoding and ICU is a large library to
/// load.
std::string to_utf8(std::string_view bytes) {
  // The stream reads one code unit ahead and has no end marker, so the padding lets its position show the end.
  const std::string padded = std::string(bytes).append(sizeof(char32_t), ' ');
  rapidjson::MemoryStream memory(padded.data(), padded.size());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> input(memory);
  // These bytes are not validated, because lockfiles hold digests of files such as a setup.py in Latin-1.
  if (input.GetType() == rapidjson::kUTF8) return std::string(bytes.substr(input.Tell() - 1));
  std::string text(2 * padded.size(), '\0');  // No code unit takes more than twice its size in UTF-8.
  rapidjson::InsituStringStream output(text.data());
  char* const start = output.PutBegin();
  while (input.Tell() <= bytes.size()) {
    unsigned character = 0;
    const bool is_valid = rapidjson::AutoUTF<unsigned>::Decode(input, &character);
    rapidjson::UTF8<>::Encode(output, is_valid ? character : U'\uFFFD');
  }
  text.resize(output.PutEnd(start));
  return text;
}

}  // namespace

bool contains(const Strings& list, std::string_view item) {
  return std::find(list.begin(), list.end(), item) != list.end();
}

bool is_word(std::string_view text, std::string_view extra) {
  return !text.empty() && std::all_of(text.begin(), text.end(),
                                      [&](char c) { return is_alnum(c) || extra.find(c) != std::string_view::npos; });
}

bool has_curly_quotes(std::string_view text) {
  return contains(text, "\u201C") || contains(text, "\u201D") || contains(text, "\u2018") || contains(text, "\u2019");
}

std::string_view trim(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    if (text.empty() || (is_ascii(text.front()) && is_ascii(text.back()))) break;
    for (const std::string_view space : wide_spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string lower(std::string_view text) {
  std::string out(text);
  for (char& c : out) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return out;
}

std::string upper(std::string_view text) {
  std::string out(text);
  for (char& c : out) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return out;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string out;
  for (std::size_t at = 0; !from.empty() && (at = text.find(from)) != std::string_view::npos;) {
    out.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return out.append(text);
}

Strings split(std::string_view text, char separator) {
  Strings parts;
  for (std::size_t at = 0; (at = text.find(separator)) != std::string_view::npos; text.remove_prefix(at + 1)) {
    parts.emplace_back(text.substr(0, at));
  }
  parts.emplace_back(text);
  return parts;
}

Strings words(std::string_view text) {
  Strings parts;
  while (!(text = trim(text)).empty()) {
    const auto length = static_cast<std::size_t>(std::find_if(text.begin(), text.end(), is_space) - text.begin());
    parts.emplace_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return parts;
}

std::pair<std::string_view, std::string_view> cut(std::string_view text, std::string_view separator) {
  const std::size_t at = text.find(separator);
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + separator.size())};
}

std::string join(const Strings& parts, std::string_view separator) {
  std::string out;
  for (std::size_t i = 0; i < parts.size(); ++i) out.append(i > 0 ? separator : "").append(parts[i]);
  return out;
}

Strings last_lines(std::string_view text, std::size_t count) {
  Strings lines = split(text, '\n');
  std::erase_if(lines, [](const std::string& line) { return trim(line).empty(); });
  if (lines.size() > count) lines.erase(lines.begin(), lines.end() - static_cast<std::ptrdiff_t>(count));
  return lines;
}

std::optional<std::uint64_t> parse_unsigned(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (problem != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

bool glob_matches(std::string_view pattern, std::string_view text) {
  if (!contains(pattern, "*")) return pattern == text;
  const Strings parts = split(pattern, '*');
  if (!text.starts_with(parts.front())) return false;
  text.remove_prefix(parts.front().size());
  for (std::size_t i = 1; i + 1 < parts.size(); ++i) {
    const std::size_t at = text.find(parts[i]);
    if (at == std::string_view::npos) return false;
    text.remove_prefix(at + parts[i].size());
  }
  return text.ends_with(parts.back());
}

std::string did_you_mean(std::string_view typed, const Strings& candidates) {
  const std::string wanted = lower(typed);
  const std::string* best = nullptr;
  const std::size_t limit = std::clamp<std::size_t>(wanted.size() / 3, 1, 3);
  std::size_t best_distance = limit + 1;
  for (const std::string& candidate : candidates) {
    if (std::max(wanted.size(), candidate.size()) - std::min(wanted.size(), candidate.size()) >= best_distance) {
      continue;
    }
    const std::string known = lower(candidate);
    const bool scrambled = std::is_permutation(wanted.begin(), wanted.end(), known.begin(), known.end());
    const std::size_t distance = std::min(edit_distance(wanted, known), scrambled ? limit : limit + 1);
    if (distance < best_distance) {
      best = &candidate;
      best_distance = distance;
    }
  }
  return best != nullptr ? "did you mean '" + *best + "'?" : "";
}

std::string nearest_or_all(std::string_view typed, const Strings& candidates, std::string_view plural) {
  const std::string nearest = did_you_mean(typed, candidates);
  return !nearest.empty() || candidates.empty() ? nearest
                                                : fmt::format("the {} are: {}", plural, join(candidates, ", "));
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string listed(const Strings& items) {
  if (items.size() < 2) return join(items, "");
  return join({items.begin(), items.end() - 1}, ", ") + " and " + items.back();
}

std::string some_of(const Strings& items) {
  constexpr std::size_t most_named = 12;
  if (items.size() <= most_named) return join(items, ", ");
  return fmt::format("{} and {} more", join({items.begin(), items.begin() + most_named}, ", "),
                     items.size() - most_named);
}

std::string format_bytes(std::uint64_t bytes) {
  if (bytes < 1000) return fmt::format("{} B", bytes);
  auto amount = static_cast<double>(bytes) / 1000;
  for (const char* unit : {"kB", "MB"}) {
    if (amount < 999.95) return fmt::format("{:.1f} {}", amount, unit);
    amount /= 1000;
  }
  return fmt::format("{:.2f} GB", amount);
}

std::string shell_quote(std::string_view text) {
  if (is_word(text, "_-./:,+@")) return std::string(text);
  return "'" + replace_all(text, "'", "'\\''") + "'";
}

std::string decode_text(std::string_view bytes) {
  return replace_all(replace_all(to_utf8(bytes), "\r\n", "\n"), "\r", "\n");
}

}  // namespace gpuenv
