// A key of the manifest may stand in several tables of a pyproject.toml. A requirement that other tools understand goes
// into the standard one, and everything else into [tool.gpuenv].
#include "toml_editor.hpp"

#include <algorithm>
#include <optional>

#include "gpuenv/python/pyproject.hpp"
#include "gpuenv/python/requirement.hpp"
#include "toml_scanner.hpp"

namespace gpuenv::manifest {
namespace {

std::string quoted(const std::string& text) {
  return std::string(trim(to_json(text)));
}

std::string dotted(std::span<const std::string> keys) {
  Strings parts;
  for (const std::string& key : keys) parts.push_back(is_word(key, "-_") ? key : quoted(key));
  return join(parts, ".");
}

std::string to_toml(const Value& value) {
  if (!value.is_map() && !value.is_list()) {
    return value.text() == "true" || value.text() == "false" ? value.text() : quoted(value.text());
  }
  Strings parts;
  for (const Value& part : value.is_map() ? value.members() : value.items()) {
    parts.push_back((value.is_map() ? dotted({&part.key(), 1}) + " = " : "") + to_toml(part));
  }
  return value.is_map() ? "{ " + join(parts, ", ") + " }" : "[" + join(parts, ", ") + "]";
}

bool starts_with(const Strings& path, std::span<const std::string> start) {
  return path.size() >= start.size() && std::equal(start.begin(), start.end(), path.begin());
}

class TomlEditor final : public Editor {
 public:
  TomlEditor(std::string_view bytes, const fs::path& file) : Editor(bytes, file) {}

  void put_item(const KeyPath& path, const std::string& item, const Test& is_same) override {
    const std::size_t count = at(path).items().size();
    const bool is_new = index_of(at(path), is_same) == count;
    const std::vector<Strings> all = tables_for(path);
    const auto requirement = python::Requirement::parse(item);
    const bool is_standard =
        requirement && !item.starts_with('-') && (requirement->url.empty() || contains(item, "://"));
    const auto holder = std::ranges::find_if(all, [&](const Strings& keys) {
      const Value list = written_at(keys);
      return index_of(list, is_same) < list.items().size();
    });
    if (holder == all.end() || (!is_standard && *holder != all.back())) {
      if (holder != all.end()) remove_items(path, is_same);
      insert_item(is_standard ? all.front() : all.back(), item, path);
    } else {
      const Span old = spans_of(*holder, path)[index_of(written_at(*holder), is_same)];
      replace(old.begin, old.end, quoted(item), path);
    }
    expect(at(path).items().size() == count + (is_new ? 1 : 0), path);
  }

  bool remove_items(const KeyPath& path, const Test& is_meant) override {
    // An entry that names the project itself includes a group, and is no item of the manifest.
    if (index_of(at(path), is_meant) == at(path).items().size()) return false;
    for (const Strings& keys : tables_for(path)) {
      const Value list = written_at(keys);
      const std::size_t index = index_of(list, is_meant);
      if (index == list.items().size()) continue;
      if (list.is_list()) {
        ListLayout layout = layout_of(keys, path);
        // The comments above the item may head those that follow.
        Strings& next = index + 1 < layout.items.size() ? layout.items[index + 1].above : layout.at_end;
        next.insert(next.begin(), layout.items[index].above.begin(), layout.items[index].above.end());
        layout.items.erase(layout.items.begin() + static_cast<std::ptrdiff_t>(index));
        write_array(keys, layout, path);
      } else {
        put_value(keys, "[]", path);
      }
      remove_items(path, is_meant);
      return true;
    }
    return false;
  }

  void set(const KeyPath& path, const std::string& value) override {
    const Strings keys = tables_for(path).back();
    if (!value.empty()) return put_value(keys, to_toml(value), path);
    const std::optional<TomlEntry> entry = entry_at(keys);
    expect(entry ? !entry->is_inline : !at(path).present(), path);
    if (entry) replace(line_start(entry->begin), next_line(entry->value.end), "", path);
  }

 private:
  void put_map(const KeyPath& path, const std::string& description) override {
    put_value(tables_for(path).back(), to_toml(parse_yaml(description, "the entry")), path);
  }

  [[nodiscard]] std::size_t line_start(std::size_t at) const { return at == 0 ? 0 : text().rfind('\n', at - 1) + 1; }
  [[nodiscard]] std::size_t next_line(std::size_t at) const { return text().find('\n', at) + 1; }

  [[nodiscard]] Value written_at(const Strings& keys) const {
    Value value = python::parse_toml(text(), file().string(), python::KeyOrder::as_written);
    for (const std::string& key : keys) value = Value(value[key]);
    return value;
  }

  /// Returns the keys of a group in one of the tables of groups, as that table spells its name.
  [[nodiscard]] Strings group_in(const Strings& table, const std::string& group) const {
    const Value groups = written_at(table);
    for (const Value& member : groups.members()) {
      if (python::normalize_name(member.key()) == python::normalize_name(group)) return below(table, member.key());
    }
    return below(table, group);
  }

  /// Lists where the value at `path` may be written. The first is for new requirements, and the last is gpuenv's own.
  [[nodiscard]] std::vector<Strings> tables_for(const KeyPath& path) const {
    Strings own{"tool", "gpuenv"};
    if (path.size() == 3 && path.front() == "groups") {
      own = below(group_in(below(own, "groups"), path[1]), path[2]);
      if (path.back() != "pip") return {own};
      const Strings group = group_in({"dependency-groups"}, path[1]);
      const Strings extra = group_in({"project", "optional-dependencies"}, path[1]);
      const bool is_extra = written_at(extra).present() && !written_at(group).present();
      return {is_extra ? extra : group, is_extra ? group : extra, own};
    }
    own.insert(own.end(), path.begin(), path.end());
    const Value project = written_at({"project"});
    // A [project] table without a name is invalid, and so is one that has a key which it calls dynamic.
    if (path != KeyPath{"pip"} || !project.present() || contains(project["dynamic"].texts(), "dependencies")) {
      return {own};
    }
    return {{"project", "dependencies"}, own};
  }

  [[nodiscard]] std::optional<TomlEntry> entry_at(const Strings& keys) const {
    for (TomlEntry& entry : scan_toml(text())) {
      if (entry.path == keys && !entry.is_header) return std::move(entry);
    }
    return std::nullopt;
  }

  [[nodiscard]] TomlEntry required_entry(const Strings& keys, const KeyPath& path) const {
    std::optional<TomlEntry> entry = entry_at(keys);
    expect(entry.has_value(), path);
    return entry.value_or(TomlEntry());
  }

  [[nodiscard]] std::vector<Span> spans_of(const Strings& keys, const KeyPath& path) const {
    const TomlEntry entry = required_entry(keys, path);
    return text()[entry.value.begin] == '[' ? entry.items : std::vector{entry.value};
  }

  [[nodiscard]] ListLayout layout_of(const Strings& keys, const KeyPath& path) const {
    const TomlEntry entry = required_entry(keys, path);
    return {text(), {entry.value.begin, entry.value.end - 1}, entry.items};
  }

  /// Replaces an array with one that has an item a line, and that keeps the indentation if it had such lines.
  void write_array(const Strings& keys, const ListLayout& layout, const KeyPath& path) {
    const TomlEntry entry = required_entry(keys, path);
    const auto indent_of = [&](std::size_t at) {
      return text().substr(line_start(at), text().find_first_not_of(" \t", line_start(at)) - line_start(at));
    };
    const std::string outer = indent_of(entry.begin);
    const bool has_lines = !entry.items.empty() && line_start(entry.items.front().begin) != line_start(entry.begin);
    const std::string lines = layout.lines(has_lines ? indent_of(entry.items.front().begin) : outer + "    ", "", ",");
    replace(
        entry.value.begin, entry.value.end,
        lines.empty() && layout.after_opening.empty() ? "[]" : "[" + layout.after_opening + "\n" + lines + outer + "]",
        path);
  }

  void insert_item(const Strings& keys, const std::string& item, const KeyPath& path) {
    Value list = written_at(keys);
    if (path.back() == "framework" && !list.present()) return put_value(keys, quoted(item), path);
    if (!list.is_list()) put_value(keys, list.present() ? "[" + to_toml(list) + "]" : "[]", path);
    ListLayout layout = layout_of(keys, path);
    const bool is_sorted = path.back() != "framework" && path.back() != "groups";
    const std::size_t position = is_sorted ? alphabetical_position(list, item) : layout.items.size();
    layout.items.insert(layout.items.begin() + static_cast<std::ptrdiff_t>(position), {.text = quoted(item)});
    write_array(keys, layout, path);
  }

  /// Replaces a key's value, or adds the key after the last one of its table.
  void put_value(const Strings& keys, const std::string& written, const KeyPath& path) {
    if (const auto old = entry_at(keys)) return replace(old->value.begin, old->value.end, written, path);
    const std::span<const std::string> table(keys.data(), keys.size() - 1);
    const auto statement = [&](std::size_t depth) { return dotted(std::span(keys).subspan(depth)) + " = " + written; };
    const std::vector<TomlEntry> entries = scan_toml(text());
    // Nothing can be added to an inline table from outside, so the innermost one on the way takes the key.
    for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
      if (entry->is_header || !starts_with(keys, entry->path)) continue;
      const std::size_t end = text().find_last_not_of(" \t", entry->value.end - 2) + 1;
      return replace(end, entry->value.end - 1,
                     (text()[end - 1] == '{' ? " " : ", ") + statement(entry->path.size()) + " ", path);
    }
    for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
      if (entry->is_inline || !starts_with(entry->path, table) || entry->depth > table.size()) continue;
      const std::size_t end = next_line(entry->value.end);
      return replace(end, end, statement(entry->depth) + "\n", path);
    }
    replace(text().size(), text().size(), "\n[" + dotted(table) + "]\n" + statement(table.size()) + "\n", path);
  }
};

}  // namespace

std::unique_ptr<Editor> toml_editor(std::string_view bytes, const fs::path& file) {
  return std::make_unique<TomlEditor>(bytes, file);
}

}  // namespace gpuenv::manifest
