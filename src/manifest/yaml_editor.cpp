#include "yaml_editor.hpp"

#include "yaml_scanner.hpp"

namespace gpuenv::manifest {
namespace {

constexpr std::size_t indent_step = 2;

/// The offsets of a key that begins its line, and of its items. A single value counts as one item.
struct KeyExtent {
  KeyExtent(const std::string& text, const Value& member)
      : scanner(text), line(scanner.line_start(member.location().line)), indent(scanner.indent(line)) {
    colon = text.find(':', line);
    start = scanner.skip(colon + 1, true);
    is_flow = (member.is_list() && text[start] == '[') || (member.is_map() && text[start] == '{');
    if (is_flow) std::tie(items, closing) = scanner.flow(start);
    if (member.is_list() && !is_flow) items = scanner.dashed(line);
    if (member.present() && !member.is_list() && !member.is_map()) items = {scanner.value(start, false)};
  }

  YamlScanner scanner;
  std::size_t line;
  std::size_t indent;
  std::size_t colon = 0;
  std::size_t start = 0;
  bool is_flow = false;
  std::size_t closing = 0;
  std::vector<Span> items;
};

KeyPath parent_of(const KeyPath& path) {
  return {path.begin(), path.end() - 1};
}

class YamlEditor final : public Editor {
 public:
  YamlEditor(std::string_view bytes, const fs::path& file) : Editor(bytes, file) {}

  void put_item(const KeyPath& path, const std::string& item, const Test& is_same) override {
    const std::size_t count = at(path).items().size();
    const std::size_t index = index_of(at(path), is_same);
    open_parents(path);
    if (index < count) {
      replace_item(path, index, scalar(item));
    } else if (path.back() == "framework" || path.back() == "groups") {
      append_inline(path, scalar(item));
    } else {
      insert_line(path, item);
    }
    expect(at(path).items().size() == count + (index < count ? 0 : 1), path);
  }

  bool remove_items(const KeyPath& path, const Test& is_meant) override {
    const std::size_t count = at(path).items().size();
    const std::size_t index = index_of(at(path), is_meant);
    if (index == count) return false;
    open_parents(path);
    const KeyExtent extent = items_at(path);
    Span span = extent.items[index];
    if (!at(path).is_list()) span = {extent.line, extent.scanner.next_line(span.end)};
    if (extent.is_flow) span = with_punctuation(span, extent.scanner);
    replace(span.begin, span.end, "", path);
    expect(at(path).items().size() == count - 1, path);
    remove_items(path, is_meant);
    return true;
  }

  void set(const KeyPath& path, const std::string& value) override {
    if (at(path).key().empty() && value.empty()) return;
    put_value(path, value.empty() ? "" : scalar(value));
    expect(at(path).text_or("") == value, path);
  }

 private:
  void put_map(const KeyPath& path, const std::string& description) override {
    put_value(path, description);
    expect(at(path).is_map(), path);
  }

  /// Gives a key a value that is written on its line. An empty `written` removes the key.
  void put_value(const KeyPath& path, const std::string& written) {
    open_parents(path);
    if (at(path).key().empty()) add_key(path);
    const KeyExtent extent(text(), at(path));
    const Span block = extent.scanner.block(extent.line);
    if (written.empty()) return replace(block.begin, block.end, "", path);
    if (!at(path).present()) return fill(extent, written, path);
    if (extent.is_flow) return replace(extent.start, extent.closing + 1, written, path);
    if (at(path).is_map() || at(path).is_list()) {
      return replace(extent.colon + 1, block.end, " " + written + "\n", path);
    }
    replace(extent.items.front().begin, extent.items.front().end, written, path);
  }

  /// Writes the value of a key that has none, or that has it spelled as `null` or `~`.
  void fill(const KeyExtent& extent, const std::string& written, const KeyPath& path) {
    const std::size_t start = extent.scanner.skip(extent.colon + 1, false);
    const std::size_t end = text()[start] == '\n' ? extent.colon + 1 : extent.scanner.value(start, false).end;
    replace(extent.colon + 1, end, " " + written, path);
  }

  [[nodiscard]] KeyExtent items_at(const KeyPath& path) const {
    KeyExtent extent(text(), at(path));
    // A map in place of a list is its only item.
    if (at(path).is_map() && extent.is_flow) extent.items = {{extent.start, extent.closing + 1}};
    extent.is_flow = extent.is_flow && at(path).is_list();
    expect(extent.items.size() == at(path).items().size(), path);
    return extent;
  }

  /// Makes every map on the way to `path` exist, with each of its keys on a line of its own.
  void open_parents(const KeyPath& path) {
    const KeyPath parent = parent_of(path);
    if (parent.empty()) return;
    open_parents(parent);
    if (at(parent).key().empty()) return add_key(parent);
    if (!at(parent).present()) fill(KeyExtent(text(), at(parent)), "{}", parent);
    unfold(parent);
  }

  /// Adds a key without a value to the end of its map.
  void add_key(const KeyPath& path) {
    const Value& map = at(parent_of(path));
    const YamlScanner scanner(text());
    std::size_t end = text().size();
    std::size_t indent = 0;
    if (path.size() > 1) {
      const std::size_t line = scanner.line_start(map.location().line);
      end = scanner.block(line).end;
      indent = map.members().empty() ? scanner.indent(line) + indent_step
                                     : scanner.indent(scanner.line_start(map.members().front().location().line));
    }
    replace(end, end, std::string(indent, ' ') + scalar(path.back()) + ":\n", path);
  }

  /// Rewrites a [...] or a {...} with one entry a line, and leaves any other value as it is.
  void unfold(const KeyPath& path) {
    const KeyExtent extent(text(), at(path));
    if (!extent.is_flow) return;
    const std::string before = to_json(at(path));
    ListLayout layout(text(), {extent.start, extent.closing}, extent.items);
    const std::string indent(extent.indent + indent_step, ' ');
    for (ListLayout::Item& item : layout.items) item.text = replace_all(item.text, "\n", "\n  " + indent);
    // The comments before and after the brackets go onto the key's line.
    const std::size_t end = extent.scanner.next_line(extent.closing);
    const std::string gap = text().substr(extent.colon + 1, extent.start - extent.colon - 1);
    std::string comments = gap.substr(0, gap.find_last_not_of(" \n") + 1) + layout.after_opening;
    const std::string after = text().substr(extent.closing + 1, end - extent.closing - 1);
    const bool is_aligned = after.starts_with("   ") && extent.scanner.next_line(extent.line) == end;
    comments += std::string(is_aligned ? extent.closing - extent.colon : 0, ' ') + after;
    replace(extent.colon + 1, end, comments + layout.lines(indent, at(path).is_list() ? "- " : "", ""), path);
    expect(layout.items.empty() || to_json(at(path)) == before, path);
  }

  void replace_item(const KeyPath& path, std::size_t index, const std::string& written) {
    const KeyExtent extent = items_at(path);
    Span span = extent.items[index];
    if (at(path).is_list() && !extent.is_flow) {
      span = extent.scanner.value(extent.scanner.skip(text().find('-', span.begin) + 1, true), false);
    }
    replace(span.begin, span.end, written, path);
  }

  /// Turns a missing key, or a single value, into a [...] list.
  void make_list(const KeyPath& path) {
    if (at(path).is_list()) return;
    if (!at(path).present()) return put_value(path, "[]");
    const Span only = items_at(path).items.front();
    const std::string item =
        at(path).is_map() ? text().substr(only.begin, only.end - only.begin) : scalar(at(path).text());
    replace(only.begin, only.end, "[" + item + "]", path);
  }

  /// Adds an item to a list that is short by nature, and so keeps its style.
  void append_inline(const KeyPath& path, const std::string& written) {
    if (at(path).key().empty() && path.back() == "framework") return put_value(path, written);
    make_list(path);
    const KeyExtent extent = items_at(path);
    if (extent.items.empty()) return replace(extent.closing, extent.closing, written, path);
    const Span last = extent.items.back();
    replace(
        last.end, last.end,
        extent.is_flow ? ", " + written : std::string(extent.scanner.indent(last.begin), ' ') + "- " + written + "\n",
        path);
  }

  void insert_line(const KeyPath& path, const std::string& item) {
    make_list(path);
    unfold(path);
    const KeyExtent extent = items_at(path);
    const std::size_t position = alphabetical_position(at(path), item);
    // The comments between two items belong to the later one.
    const std::size_t offset = position == 0 ? extent.scanner.next_line(extent.line) : extent.items[position - 1].end;
    const std::size_t indent =
        extent.items.empty() ? extent.indent + indent_step : extent.scanner.indent(extent.items.front().begin);
    replace(offset, offset, std::string(indent, ' ') + "- " + scalar(item) + "\n", path);
  }

  /// Widens the span of an item in a [...] list by its comma, and by its line if nothing else is on that.
  [[nodiscard]] Span with_punctuation(Span span, const YamlScanner& scanner) const {
    const std::size_t after = scanner.skip(span.end, false);
    const std::size_t before = text().find_last_not_of(' ', span.begin - 1);
    if (text()[after] == ',') {
      span.end = text().find_first_not_of(' ', after + 1);
    } else if (text()[before] == ',') {
      span.begin = before;
    }
    const bool is_alone = text()[before] == '\n' && text()[scanner.skip(span.end, false)] == '\n';
    return is_alone ? Span{before + 1, scanner.next_line(span.end)} : span;
  }
};

}  // namespace

std::unique_ptr<Editor> yaml_editor(std::string_view bytes, const fs::path& file) {
  return std::make_unique<YamlEditor>(bytes, file);
}

}  // namespace gpuenv::manifest
