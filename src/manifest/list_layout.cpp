#include "list_layout.hpp"

#include <algorithm>

namespace gpuenv::manifest {
namespace {

/// Returns the comment of a line that holds nothing else but punctuation, with the spaces before it.
std::string comment_in(const std::string& line) {
  const std::size_t mark = line.find('#');
  if (mark == std::string::npos) return "";
  const std::size_t spaces = mark == 0 ? 0 : line.find_last_not_of(" \t", mark - 1) + 1;
  return (spaces == mark ? " " : "") + line.substr(spaces);
}

/// Returns the name of the package that an item is about, in a form that sorts as people expect.
std::string sort_key(std::string_view item) {
  return replace_all(lower(item.substr(0, item.find_first_of(" =<>!~[;@"))), "_", "-");
}

}  // namespace

ListLayout::ListLayout(std::string_view text, Span brackets, const std::vector<Span>& spans) {
  std::size_t at = brackets.begin + 1;
  for (std::size_t i = 0; i <= spans.size(); ++i) {
    const Span span = i < spans.size() ? spans[i] : Span{brackets.end, brackets.end};
    const Strings gap = split(text.substr(at, span.begin - at), '\n');
    (items.empty() ? after_opening : items.back().after) = comment_in(gap.front());
    Strings above;
    for (std::size_t line = 1; line + 1 < gap.size(); ++line) above.emplace_back(trim(comment_in(gap[line])));
    if (i == spans.size()) {
      at_end = std::move(above);
    } else {
      items.push_back({std::move(above), std::string(text.substr(span.begin, span.end - span.begin))});
    }
    at = span.end;
  }
}

std::string ListLayout::lines(const std::string& indent, const char* lead, const char* tail) const {
  std::string text;
  const auto add_comments = [&](const Strings& comments) {
    for (const std::string& comment : comments) text += (comment.empty() ? "" : indent + comment) + "\n";
  };
  for (const Item& item : items) {
    add_comments(item.above);
    text += indent + lead + item.text + tail + item.after + "\n";
  }
  add_comments(at_end);
  return text;
}

std::size_t index_of(const Value& list, const std::function<bool(const Value&)>& test) {
  const auto items = list.items();
  return static_cast<std::size_t>(
      std::ranges::find_if(items, [&](const Value& item) { return item.present() && test(item); }) - items.begin());
}

std::size_t alphabetical_position(const Value& list, const std::string& item) {
  return index_of(list, [&](const Value& other) {
    return sort_key((other.is_map() ? other["name"] : other).text_or("")) > sort_key(item);
  });
}

}  // namespace gpuenv::manifest
