#include "gpuenv/manifest/document.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/os/reading.hpp"
#include "gpuenv/python/pyproject.hpp"
#include "pyproject_reader.hpp"

namespace gpuenv::manifest {
namespace {

constexpr std::uint64_t max_manifest_size = 1'000'000;

Value parse_toml(std::string text, const fs::path& file) {
  return python::parse_toml(std::move(text), file.string(), python::KeyOrder::as_written);
}

}  // namespace

bool is_pyproject_manifest(const fs::path& file) {
  const std::string text = is_pyproject(file) ? decode_text(os::try_read_file(file).value_or("")) : "";
  if (!contains(text, "gpuenv")) return false;
  try {
    return parse_toml(text, file)["tool"]["gpuenv"].present();
  } catch (const Error&) {
    return contains(text, "[tool.gpuenv");  // Whoever reads it as a manifest will name the mistake.
  }
}

std::string read_bytes(const fs::path& file) {
  return os::read_input_file(file, max_manifest_size);
}

Value parse_document(std::string_view bytes, const fs::path& file) {
  try {
    return is_pyproject(file) ? document_of_pyproject(parse_toml(decode_text(bytes), file))
                              : parse_yaml(bytes, file.string());
  } catch (const Error&) {
    // A parser may stumble only over a later line of a conflict.
    const Strings lines = split(decode_text(bytes), '\n');
    const auto marker =
        std::ranges::find_if(lines, [](const std::string& line) { return line.starts_with("<<<<<<<"); });
    if (marker == lines.end()) throw;
    throw Error(Failure::input,
                fmt::format("not valid {}: this is a merge-conflict marker", is_pyproject(file) ? "TOML" : "YAML"))
        .at({file.string(), static_cast<int>(marker - lines.begin()) + 1, *marker})
        .with_hint("'gpuenv lock' settles the changes of two branches, unless they contradict each other");
  }
}

std::optional<ScriptHeader> read_script_header(std::string_view bytes, const fs::path& file) {
  const Strings lines = split(decode_text(bytes), '\n');
  const auto is_opening = [](const std::string& line) { return line.starts_with('#') && trim(line) == "# /// script"; };
  const auto error_at = [&](Strings::const_iterator line, const char* message) {
    return Error(Failure::input, message).at({file.string(), static_cast<int>(line - lines.begin()) + 1, *line});
  };
  const auto opening = std::ranges::find_if(lines, is_opening);
  if (opening == lines.end()) return std::nullopt;
  // A string in the header may hold a line like the closing one, so the last of those in the comment counts.
  auto closing = opening;
  for (auto line = opening + 1; line != lines.end() && line->starts_with('#'); ++line) {
    if (trim(*line) == "# ///") closing = line;
  }
  if (closing == opening) {
    throw error_at(opening, "this header is never closed")
        .with_hint("begin each of its lines with '#', and end it with the line '# ///'");
  }
  if (const auto second = std::find_if(opening + 1, lines.end(), is_opening); second != lines.end()) {
    throw error_at(second, "a script may have only one header");
  }
  std::string text(static_cast<std::size_t>(opening - lines.begin()) + 1, '\n');  // This keeps the lines' numbers.
  for (auto line = opening + 1; line != closing; ++line) text += line->substr(line->starts_with("# ") ? 2 : 1) + "\n";
  const Value toml = parse_toml(std::move(text), file);
  toml.allow_keys({"dependencies", "requires-python", "tool"});
  ScriptHeader header{document_of_script(toml)};
  if (const Value& uv = toml["tool"]["uv"]; uv.present() && !toml["tool"]["gpuenv"].present()) {
    header.warnings.push_back(uv.location().str() +
                              ": gpuenv does not read [tool.uv]; say the same under [tool.gpuenv]");
  }
  return header;
}

}  // namespace gpuenv::manifest
