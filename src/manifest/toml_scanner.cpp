#include "toml_scanner.hpp"

#include <algorithm>

namespace gpuenv::manifest {
namespace {

class TomlScanner {
 public:
  explicit TomlScanner(std::string_view text) : text_(text) {}

  std::vector<TomlEntry> scan() {
    Strings table;
    while (skip("")) {
      if (text_[at_] != '[') {
        read_entry(table, false, entries_);
        continue;
      }
      const std::size_t begin = at_;
      skip("[");
      table = read_keys();
      at_ = std::min(text_.find_first_not_of(']', at_), text_.size());
      entries_.push_back(
          {.path = table, .depth = table.size(), .begin = begin, .value = {at_, at_}, .is_header = true});
    }
    return std::move(entries_);
  }

 private:
  /// Skips white space, comments and the characters of `punctuation`. Returns false at the end of the text.
  bool skip(std::string_view punctuation) {
    while (at_ < text_.size() &&
           (is_space(text_[at_]) || text_[at_] == '#' || contains(punctuation, text_.substr(at_, 1)))) {
      at_ = text_[at_] == '#' ? std::min(text_.find('\n', at_), text_.size()) : at_ + 1;
    }
    return at_ < text_.size();
  }

  void skip_string() {
    const char quote = text_[at_];
    const std::string delimiter(text_.substr(at_, 3) == std::string(3, quote) ? 3 : 1, quote);
    for (at_ += delimiter.size(); at_ < text_.size() && !text_.substr(at_).starts_with(delimiter); ++at_) {
      if (quote == '"' && text_[at_] == '\\') ++at_;
    }
    // Quotes of the string's own may stand right before three that close it.
    at_ = std::min(delimiter.size() == 1 ? at_ + 1 : text_.find_first_not_of(quote, at_), text_.size());
  }

  Strings read_keys() {
    Strings keys;
    while (skip(".") && text_[at_] != '=' && text_[at_] != ']') {
      const std::size_t begin = at_;
      const bool is_quoted = text_[at_] == '"' || text_[at_] == '\'';
      is_quoted ? skip_string() : void(at_ = std::min(text_.find_first_of(" \t.=]", at_), text_.size()));
      keys.emplace_back(is_quoted ? text_.substr(begin + 1, at_ - begin - 2) : text_.substr(begin, at_ - begin));
    }
    return keys;
  }

  void read_entry(const Strings& table, bool is_inline, std::vector<TomlEntry>& entries) {
    TomlEntry entry{.path = table, .depth = table.size(), .begin = at_, .is_inline = is_inline};
    std::ranges::move(read_keys(), std::back_inserter(entry.path));
    skip("=");
    std::vector<TomlEntry> inner;
    read_value(entry, inner);
    entries.push_back(std::move(entry));
    std::ranges::move(inner, std::back_inserter(entries));
  }

  void read_value(TomlEntry& entry, std::vector<TomlEntry>& inner) {
    const std::size_t begin = at_;
    const char first = at_ < text_.size() ? text_[at_] : '\n';
    if (first == '[' || first == '{') {
      for (++at_; skip(",") && text_[at_] != ']' && text_[at_] != '}';) {
        first == '[' ? entry.items.push_back(read_item()) : read_entry(entry.path, true, inner);
      }
      ++at_;
    } else if (first == '"' || first == '\'') {
      skip_string();
    } else {
      at_ = std::min(text_.find_first_of(",]}#\n", at_ + 1), text_.size());
    }
    entry.value = {begin, begin + trim(text_.substr(begin, at_ - begin)).size()};
  }

  Span read_item() {
    TomlEntry item;
    std::vector<TomlEntry> ignored;
    read_value(item, ignored);
    return item.value;
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::vector<TomlEntry> entries_;
};

}  // namespace

std::vector<TomlEntry> scan_toml(std::string_view text) {
  return TomlScanner(text).scan();
}

}  // namespace gpuenv::manifest
