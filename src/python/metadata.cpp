#include "gpuenv/python/metadata.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/base/error.hpp"

namespace gpuenv::python {
namespace {

/// Reads mail-style headers up to the first empty line. Names are put in lower case, and folded lines are joined.
std::vector<std::pair<std::string, std::string>> headers_of(std::string_view text) {
  std::vector<std::pair<std::string, std::string>> headers;
  while (!text.empty()) {
    const auto [line, rest] = cut(text, "\n");
    text = rest;
    if (line.empty() || line == "\r") break;
    if (!is_space(line.front())) {
      const auto [name, value] = cut(line, ":");
      headers.emplace_back(lower(name), trim(value));
    } else if (!headers.empty()) {
      headers.back().second.append(" ").append(trim(line));
    }
  }
  return headers;
}

bool is_dotted_identifier(std::string_view text) {
  const Strings parts = split(text, '.');
  return std::all_of(parts.begin(), parts.end(),
                     [](const std::string& part) { return is_word(part, "_") && !is_digit(part.front()); });
}

Strings csv_fields(std::string_view line) {
  Strings fields(1);
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"' && !(quoted && line.substr(i).starts_with("\"\""))) {
      quoted = !quoted;
    } else if (line[i] == ',' && !quoted) {
      fields.emplace_back();
    } else {
      fields.back() += line[i];
      if (line[i] == '"') ++i;
    }
  }
  return fields;
}

}  // namespace

Metadata Metadata::parse(std::string_view text) {
  Metadata metadata;
  bool dynamic = false;
  for (const auto& [name, value] : headers_of(text)) {
    if (name == "metadata-version") {
      metadata.is_static = NumericVersion::parse(value).value_or(NumericVersion()) >= NumericVersion::of(2, 2);
    }
    if (name == "dynamic") dynamic = dynamic || lower(value) == "requires-dist";
    if (name == "name") metadata.name = value;
    if (name == "version") metadata.version = value;
    if (name == "requires-python") metadata.requires_python = SpecifierSet::repair(value).value_or(SpecifierSet{});
    if (name != "requires-dist") continue;
    if (auto requirement = Requirement::repair(value)) {
      metadata.requirements.push_back(std::move(*requirement));
    } else if (!contains(cut(value, ";").second, "extra")) {
      metadata.unreadable = value;
    }
  }
  metadata.is_static = metadata.is_static && !dynamic;
  return metadata;
}

std::optional<EntryPoint> EntryPoint::parse(std::string_view line) {
  const auto [name, target] = cut(line, "=");
  const auto [module, attribute] = cut(cut(target, "[").first, ":");
  EntryPoint entry{std::string(trim(name)), std::string(trim(module)), std::string(trim(attribute))};
  const bool plain_name = !entry.name.empty() && entry.name != "." && entry.name != ".." && !contains(entry.name, "/");
  if (!plain_name || !is_dotted_identifier(entry.module) || !is_dotted_identifier(entry.attribute)) return std::nullopt;
  return entry;
}

std::string EntryPoint::launcher() const {
  return fmt::format("import sys\nfrom {} import {}\n\nif __name__ == \"__main__\":\n    sys.exit({}())\n", module,
                     cut(attribute, ".").first, attribute);
}

Strings entry_points_in(std::string_view entry_points_txt, std::string_view group) {
  Strings lines;
  bool wanted = false;
  for (const std::string& raw : split(entry_points_txt, '\n')) {
    const std::string_view line = trim(raw);
    if (line.starts_with('[')) {
      wanted = line == fmt::format("[{}]", group);
    } else if (wanted && !line.empty() && !line.starts_with('#') && !line.starts_with(';')) {
      lines.emplace_back(line);
    }
  }
  return lines;
}

std::vector<RecordRow> parse_record(std::string_view csv) {
  std::vector<RecordRow> rows;
  const std::string text = decode_text(csv);
  for (std::string_view rest = text; !rest.empty();) {
    const auto [line, later] = cut(rest, "\n");
    rest = later;
    if (contains(line, "\"")) {
      if (const Strings fields = csv_fields(line); fields.size() >= 3) {
        rows.push_back({fields[0], fields[1], fields[2]});
      }
    } else if (const auto [path, others] = cut(line, ","); contains(others, ",")) {
      const auto [hash, size] = cut(others, ",");
      rows.push_back({std::string(path), std::string(hash), std::string(cut(size, ",").first)});
    }
  }
  return rows;
}

std::string format_record(const std::vector<RecordRow>& rows) {
  std::string csv;
  for (const RecordRow& row : rows) {
    const bool plain = !contains(row.path, ",") && !contains(row.path, "\"");
    plain ? csv.append(row.path) : csv.append('"' + replace_all(row.path, "\"", "\"\"") + '"');
    csv.append(",").append(row.hash).append(",").append(row.size).append("\n");
  }
  return csv;
}

std::string find_dist_info(const Strings& paths, const std::string& package) {
  for (const std::string& path : paths) {
    const auto [directory, rest] = cut(path, "/");
    if (rest == "METADATA" && directory.ends_with(".dist-info") &&
        normalize_name(directory).starts_with(package + "-")) {
      return std::string(directory);
    }
  }
  throw Error(Failure::download, "the wheel has no .dist-info directory for " + package);
}

}  // namespace gpuenv::python
