#include "gpuenv/manifest/edit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/manifest/document.hpp"
#include "normalize.hpp"

namespace gpuenv::manifest {
namespace {

/// Lists every value of `map` with its keys, except the one at `skipped`. Empty maps and null leave no trace.
void describe(const Value& map, std::span<const std::string> skipped, const std::string& keys, Strings& lines) {
  const Value* on_the_way = skipped.empty() ? nullptr : &member_in_any_case(map, skipped.front());
  for (const Value& member : map.members()) {
    if (&member == on_the_way && skipped.size() == 1) continue;
    if (member.is_map()) {
      describe(member, &member == on_the_way ? skipped.subspan(1) : skipped.first(0), keys + member.key() + "/", lines);
    } else if (member.present()) {
      lines.push_back(keys + member.key() + "=" + to_json(member));
    }
  }
}

Strings described_without(const Value& document, const KeyPath& path) {
  Strings lines;
  describe(document, path, "", lines);
  std::ranges::sort(lines);
  return lines;
}

}  // namespace

std::string scalar(const std::string& text) {
  const bool is_plain =
      is_word(text, " ._-+=<>/~!*") &&
      (is_alnum(text.front()) || text.front() == '.' || text.front() == '_' || text.starts_with("-e")) &&
      !text.ends_with(' ') && lower(text) != "null";
  return is_plain ? text : std::string(trim(to_json(text)));
}

KeyPath below(KeyPath path, std::string key) {
  path.push_back(std::move(key));
  return path;
}

Editor::Editor(std::string_view bytes, fs::path file)
    : file_(std::move(file)),
      text_(decode_text(bytes)),
      document_(parse_document(text_, file_)),
      has_bom_(bytes.starts_with("\xEF\xBB\xBF")),
      has_crlf_(contains(bytes, "\r")) {
  if (!text_.empty() && !text_.ends_with('\n')) text_ += '\n';
}

std::string Editor::bytes() const {
  return (has_bom_ ? "\xEF\xBB\xBF" : "") + (has_crlf_ ? replace_all(text_, "\n", "\r\n") : text_);
}

const Value& Editor::at(const KeyPath& path) const {
  const Value* value = &document_;
  for (const std::string& key : path) value = &member_in_any_case(*value, key);
  return *value;
}

void Editor::expect(bool condition, const KeyPath& path) const {
  if (condition) return;
  throw Error(Failure::input, fmt::format("{} is written in a form that gpuenv cannot edit",
                                          path.empty() ? "the manifest" : "'" + join(path, ".") + "'"))
      .at({file_.string()})
      .with_hint("edit it by hand");
}

void Editor::replace(std::size_t begin, std::size_t end, const std::string& text, const KeyPath& path) {
  const Strings before = described_without(document_, path);
  try {
    document_ = parse_document(text_.replace(begin, end - begin, text), file_);
    if (described_without(document_, path) == before) return;
  } catch (const Error&) {
    // Text that no longer parses gets the same error as any other failed edit.
  }
  expect(false, path);
}

void Editor::put_target(const std::string& name, const std::string& description) {
  const Value& target = at({"targets", name});
  for (const Value& member : target.members()) {
    if (!member.present() || contains({"platform", "driver", "glibc", "gpus", "wsl"}, lower(member.key()))) continue;
    throw target.error("this target has additions, which would be lost").with_hint("set it by hand to " + description);
  }
  put_map({"targets", name}, description);
}

void Editor::add_entry(const std::string& key, const std::string& name, const std::string& description) {
  if (const Value& old = at({key, name}); !old.key().empty()) {
    throw old.error(fmt::format("'{}' has an entry for {} already", key, name))
        .with_hint("add " + description + " by hand");
  }
  put_map({key, name}, description);
}

void Editor::comment(const Value& value, std::string_view text) {
  std::string words(text);
  std::ranges::replace_if(
      words, [](char c) { return is_control(c); }, ' ');
  std::size_t line = 0;
  for (int i = 1; i < value.location().line; ++i) line = text_.find('\n', line) + 1;
  replace(line, line, text_.substr(line, text_.find_first_not_of(" \t", line) - line) + "# " + words + "\n", {});
}

}  // namespace gpuenv::manifest
