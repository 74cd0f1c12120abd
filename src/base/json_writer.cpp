// This file writes JSON directly from a `Value`. A prefix's records have some hundred thousand values, and copying them
// into the tree of a JSON library would take longer than printing them.
#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <bit>

#include "gpuenv/base/value.hpp"

namespace gpuenv {
namespace {

bool needs_no_escape(char c) {
  return static_cast<unsigned char>(c) >= ' ' && static_cast<unsigned char>(c) < 0x80 && c != '"' && c != '\\';
}

void write_escape(char c, std::string& out) {
  constexpr std::string_view characters = "\"\\\b\f\n\r\t";
  constexpr std::string_view letters = "\"\\bfnrt";
  const std::size_t known = characters.find(c);
  out += known != std::string_view::npos ? std::string{'\\', letters[known]}
                                         : fmt::format("\\u{:04x}", static_cast<unsigned>(c));
}

/// Writes the multi-byte character with which `text` begins, and returns how many bytes that consumed. JSON must be
/// valid UTF-8 and a file's name need not be, so a malformed character becomes U+FFFD. As Unicode recommends, one
/// U+FFFD replaces the longest run of bytes that could have begun a character.
std::size_t write_multibyte(std::string_view text, std::string& out) {
  const auto length = static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(text.front())));
  // After a valid second byte, 0x80 is always a valid continuation, so it stands in for the bytes not yet seen.
  std::string character = text.front() + std::string(length - 1, '\x80');
  std::size_t taken = 1;
  for (; taken < std::min(length, text.size()); ++taken) {
    character[taken] = text[taken];
    if (!simdjson::validate_utf8(character)) break;
  }
  out += length > 1 && taken == length ? character : "\uFFFD";
  return taken;
}

void write_text(std::string_view text, std::string& out) {
  out += '"';
  while (true) {
    const auto plain = static_cast<std::size_t>(std::ranges::find_if_not(text, needs_no_escape) - text.begin());
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) break;
    if (static_cast<unsigned char>(text.front()) >= 0x80) {
      text.remove_prefix(write_multibyte(text, out));
    } else {
      write_escape(text.front(), out);
      text.remove_prefix(1);
    }
  }
  out += '"';
}

void write(const Value& value, std::size_t indent, std::string& out);

/// A key that was set twice keeps its first position and its last value.
void write_members(std::span<const Value> members, std::size_t indent, std::string& out) {
  for (auto member = members.begin(); member != members.end(); ++member) {
    const auto same_key = [&](const Value& other) { return other.key() == member->key(); };
    if (std::any_of(members.begin(), member, same_key)) continue;
    out.append(member == members.begin() ? "\n" : ",\n").append(indent, ' ');
    write_text(member->key(), out);
    out += ": ";
    write(*std::find_if(members.rbegin(), members.rend(), same_key), indent, out);
  }
}

void write(const Value& value, std::size_t indent, std::string& out) {
  if (value.is_map()) {
    out += '{';
    write_members(value.members(), indent + 2, out);
    if (!value.members().empty()) out.append(1, '\n').append(indent, ' ');
    out += '}';
  } else if (value.is_list()) {
    out += '[';
    for (const Value& item : value.items()) {
      out.append(&item == value.items().data() ? "\n" : ",\n").append(indent + 2, ' ');
      write(item, indent + 2, out);
    }
    if (!value.items().empty()) out.append(1, '\n').append(indent, ' ');
    out += ']';
  } else if (value.kind() == Value::Kind::text) {
    write_text(value.text(), out);
  } else {
    out += value.text_or("null");
  }
}

}  // namespace

std::string to_json(const Value& value) {
  std::string out;
  write(value, 0, out);
  return out += '\n';
}

}  // namespace gpuenv
