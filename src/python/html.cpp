#include "html.hpp"

#include <charconv>

#include "scanner.hpp"

namespace gpuenv::python {
namespace {

/// Returns the ASCII character for which "&name;" stands, or 0. URLs and specifiers need no other characters.
char entity_character(std::string_view name) {
  static const std::map<std::string_view, char> named{
      {"lt", '<'}, {"gt", '>'}, {"amp", '&'}, {"quot", '"'}, {"apos", '\''}};
  if (const auto found = named.find(name); found != named.end()) return found->second;
  if (!name.starts_with('#')) return 0;
  const bool hex = name.starts_with("#x") || name.starts_with("#X");
  unsigned code = 0;
  std::from_chars(name.data() + (hex ? 2 : 1), name.data() + name.size(), code, hex ? 16 : 10);
  return code < 0x80 ? static_cast<char>(code) : '\0';
}

std::string decode_entities(std::string_view text) {
  constexpr std::size_t longest_entity = 10;
  std::string out;
  for (std::size_t at = 0; (at = text.find('&')) != std::string_view::npos;) {
    const std::size_t length = text.substr(at, longest_entity).find(';');
    const char c = length == std::string_view::npos ? '\0' : entity_character(text.substr(at + 1, length - 1));
    out.append(text.substr(0, at)).push_back(c != 0 ? c : '&');
    text.remove_prefix(at + 1 + (c != 0 ? length : 0));
  }
  return out.append(text);
}

std::string_view take_value(Scanner& scanner) {
  scanner.take_while(is_space);
  for (const std::string_view quote : {"\"", "'"}) {
    if (!scanner.accept(quote)) continue;
    const std::string_view value = scanner.take_while([&](char c) { return c != quote.front(); });
    scanner.accept(quote);
    return value;
  }
  return scanner.take_while([](char c) { return !is_space(c) && c != '>'; });
}

HtmlTag take_tag(Scanner& scanner) {
  HtmlTag tag{lower(scanner.take_while(is_alnum))};
  while (!tag.name.empty()) {
    scanner.take_while([](char c) { return is_space(c) || c == '/'; });
    if (scanner.done() || scanner.accept(">")) break;
    const std::string name =
        lower(scanner.take_while([](char c) { return !is_space(c) && c != '=' && c != '>' && c != '/'; }));
    scanner.take_while(is_space);
    tag.attributes.emplace(name, scanner.accept("=") ? decode_entities(take_value(scanner)) : "");
  }
  return tag;
}

}  // namespace

std::vector<HtmlTag> html_start_tags(std::string_view html) {
  std::vector<HtmlTag> tags;
  Scanner scanner(html);
  while (!(scanner = Scanner(cut(scanner.rest(), "<").second)).done()) {
    if (scanner.accept("!--")) {
      scanner = Scanner(cut(scanner.rest(), "-->").second);
    } else if (HtmlTag tag = take_tag(scanner); !tag.name.empty()) {
      tags.push_back(std::move(tag));
    }
  }
  return tags;
}

}  // namespace gpuenv::python
