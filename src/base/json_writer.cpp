// Writes the layout itself, since a prefix's records have some hundred thousand values, and copying them into the
// library's tree takes longer than printing them. The library spells whatever needs escaping.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "gpuenv/base/value.hpp"

namespace gpuenv {
namespace {

void write_text(const std::string& text, std::string& out) {
  if (std::all_of(text.begin(), text.end(), [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; })) {
    out.append(1, '"').append(text).append(1, '"');
  } else {
    out += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
}

void write(const Value& value, std::size_t indent, std::string& out);

/// A key that was set twice keeps its first place and its last value.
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
