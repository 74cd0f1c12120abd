#include "gpuenv/manifest/edit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "yaml_scanner.hpp"

namespace gpuenv::manifest {
namespace {

/// The offsets of a top-level key and of its items in the text. A single value counts as one item.
struct KeyExtent {
  KeyExtent(const std::string& text, const Value& member)
      : scanner(text), line(scanner.line_start(member.location().line)) {
    colon = text.find(':', line);
    const std::size_t start = scanner.skip(colon + 1, true);
    is_flow = member.is_list() && text[start] == '[';
    if (is_flow) std::tie(items, closing) = scanner.flow(start);
    if (member.is_list() && !is_flow) items = scanner.dashed(line);
    if (member.present() && !member.is_list()) items = {scanner.value(start, false)};
  }

  YamlScanner scanner;
  std::size_t line;
  std::size_t colon = 0;
  bool is_flow = false;
  std::size_t closing = 0;
  std::vector<Span> items;
};

std::size_t index_of(const Value& list, const Editor::Test& test) {
  const auto items = list.items();
  return static_cast<std::size_t>(
      std::find_if(items.begin(), items.end(), [&](const Value& item) { return item.present() && test(item); }) -
      items.begin());
}

}  // namespace

std::string scalar(const std::string& text) {
  const bool is_plain =
      is_word(text, " ._-+=<>/~!*") &&
      (is_alnum(text.front()) || text.front() == '.' || text.front() == '_' || text.starts_with("-e")) &&
      !text.ends_with(' ') && lower(text) != "null";
  return is_plain ? text : std::string(trim(to_json(text)));
}

Editor::Editor(std::string_view bytes, std::string file)
    : file_(std::move(file)),
      text_(decode_text(bytes)),
      document_(parse_yaml(text_, file_)),
      has_bom_(bytes.starts_with("\xEF\xBB\xBF")),
      has_crlf_(contains(bytes, "\r")) {
  if (!text_.empty() && !text_.ends_with('\n')) text_ += '\n';
}

std::string Editor::bytes() const {
  return (has_bom_ ? "\xEF\xBB\xBF" : "") + (has_crlf_ ? replace_all(text_, "\n", "\r\n") : text_);
}

const Value& Editor::member(const std::string& key) const {
  for (const Value& each : document_.members()) {
    if (lower(each.key()) == key) return each;
  }
  return document_[key];
}

void Editor::replace(std::size_t begin, std::size_t end, const std::string& text, const std::string& key,
                     std::size_t expected) {
  const auto others = [&] {
    std::string all;
    for (const Value& each : document_.members()) all += lower(each.key()) == key ? "" : to_json(each);
    return all;
  };
  const std::string before = others();
  try {
    document_ = parse_yaml(text_.replace(begin, end - begin, text), file_);
    const Value& edited = member(key);
    if (others() == before &&
        (key == "targets" || key == "build" ? edited.members() : edited.items()).size() == expected) {
      return;
    }
  } catch (const Error&) {
    // Text that no longer parses gets the same error as any other failed edit.
  }
  throw Error(Failure::input, fmt::format("'{}' is written in a form that gpuenv cannot edit", key))
      .at({file_})
      .with_hint("edit it by hand");
}

void Editor::put_item(const std::string& key, const std::string& item, const Test& is_same) {
  const Value& list = member(key);
  const std::string text = scalar(item);
  const std::size_t count = list.items().size();
  if (list.key().empty()) {
    return replace(text_.size(), text_.size(),
                   key == "framework" ? key + ": " + text + "\n" : key + ":\n  - " + text + "\n", key, 1);
  }
  const KeyExtent extent(text_, list);
  const std::size_t index = index_of(list, is_same);
  const bool is_dashed = list.is_list() && !extent.is_flow;
  // If the scanner and the parser disagree about the items, an empty edit that cannot succeed reports that.
  if (extent.items.size() != count) return replace(0, 0, "", key, count + 1);
  if (!list.present()) return replace(extent.colon + 1, extent.colon + 1, " [" + text + "]", key, 1);
  if (index < count) {
    Span span = extent.items[index];
    if (is_dashed) span = extent.scanner.value(extent.scanner.skip(text_.find('-', span.begin) + 1, true), false);
    return replace(span.begin, span.end, text, key, count);
  }
  if (count == 0) return replace(extent.closing, extent.closing, text, key, 1);
  const Span last = extent.items.back();
  if (is_dashed) {
    return replace(last.end, last.end, std::string(extent.scanner.indent(last.begin), ' ') + "- " + text + "\n", key,
                   count + 1);
  }
  if (extent.is_flow) return replace(last.end, last.end, ", " + text, key, count + 1);
  const std::string first = list.is_map() ? text_.substr(last.begin, last.end - last.begin) : scalar(list.text());
  replace(last.begin, last.end, "[" + first + ", " + text + "]", key, 2);
}

bool Editor::remove_items(const std::string& key, const Test& is_meant) {
  const Value& list = member(key);
  const std::size_t count = list.items().size();
  const std::size_t index = index_of(list, is_meant);
  if (index == count) return false;
  const KeyExtent extent(text_, list);
  if (extent.items.size() != count) replace(0, 0, "", key, count + 1);
  Span span = extent.items[index];
  if (!list.is_list()) span = {extent.line, extent.scanner.next_line(span.end)};
  if (extent.is_flow) {
    const std::size_t after = extent.scanner.skip(span.end, false);
    const std::size_t before = text_.find_last_not_of(' ', span.begin - 1);
    if (text_[after] == ',') {
      span.end = text_.find_first_not_of(' ', after + 1);
    } else if (text_[before] == ',') {
      span.begin = before;
    }
    if (text_[before] == '\n' && text_[extent.scanner.skip(span.end, false)] == '\n') {
      span = {before + 1, extent.scanner.next_line(span.end)};
    }
  }
  replace(span.begin, span.end, "", key, count - 1);
  remove_items(key, is_meant);
  return true;
}

void Editor::set(const std::string& key, const std::string& value) {
  const Value& old = member(key);
  if (old.key().empty()) {
    return value.empty() ? void() : replace(text_.size(), text_.size(), key + ": " + scalar(value) + "\n", key, 1);
  }
  const KeyExtent extent(text_, old);
  if (value.empty()) return replace(extent.line, extent.scanner.block(extent.line).end, "", key, 0);
  if (extent.items.empty()) return replace(extent.colon + 1, extent.colon + 1, " " + scalar(value), key, 1);
  replace(extent.items.front().begin, extent.items.front().end, scalar(value), key, 1);
}

void Editor::put_entry(const std::string& key, const std::string& name, const std::string& description) {
  const Value& map = member(key);
  const std::string entry = name + ": " + description;
  const std::size_t count = map.members().size();
  if (map.key().empty()) return replace(text_.size(), text_.size(), key + ":\n  " + entry + "\n", key, 1);
  const YamlScanner scanner(text_);
  const std::size_t line = scanner.line_start(map.location().line);
  const std::size_t start = scanner.skip(text_.find(':', line) + 1, false);
  if (text_[start] == '{') {
    const std::size_t closing = scanner.flow(start).second;
    return replace(closing, closing, (count > 0 ? ", " : "") + entry, key, count + 1);
  }
  const std::string indent(count > 0 ? scanner.indent(scanner.line_start(map.members().front().location().line)) : 2,
                           ' ');
  if (map[name].key().empty()) {
    const std::size_t end = scanner.block(line).end;
    return replace(end, end, indent + entry + "\n", key, count + 1);
  }
  const Span old = scanner.block(scanner.line_start(map[name].location().line));
  replace(old.begin, old.end, indent + entry + "\n", key, count);
}

void Editor::put_target(const std::string& name, const std::string& description) {
  const Value& target = member("targets")[name];
  if (target["pip"].present() || target["conda"].present() || target["env"].present()) {
    throw target.error("this target has additions, which would be lost").with_hint("set it by hand to " + description);
  }
  put_entry("targets", name, description);
}

void Editor::add_entry(const std::string& key, const std::string& name, const std::string& description) {
  if (const Value& old = member(key)[name]; !old.key().empty()) {
    throw old.error(fmt::format("'{}' has an entry for {} already", key, name))
        .with_hint("add " + description + " by hand");
  }
  put_entry(key, name, description);
}

void Editor::comment(const Value& value, std::string_view text) {
  std::string words(text);
  std::ranges::replace_if(
      words, [](char c) { return is_control(c); }, ' ');
  const YamlScanner scanner(text_);
  const std::size_t line = scanner.line_start(value.location().line);
  // No key is edited, so the whole document has to stay as it is.
  replace(line, line, std::string(scanner.indent(line), ' ') + "# " + words + "\n", "", 0);
}

}  // namespace gpuenv::manifest
