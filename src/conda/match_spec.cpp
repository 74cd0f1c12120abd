#include "gpuenv/conda/match_spec.hpp"

#include <algorithm>

#include "condition.hpp"
#include "pattern.hpp"

namespace gpuenv::conda {
namespace {

using Fields = std::map<std::string, std::string>;

const Strings& bracket_keys() {
  static const Strings keys{"channel", "subdir", "version", "build",  "build_number", "fn",
                            "md5",     "sha256", "name",    "extras", "flags",        "when"};
  return keys;
}

/// Returns the position of the quote that closes the one with which `text` begins.
std::size_t closing_quote(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == text.front() && text[at - 1] != '\\') return at;
  }
  return std::string_view::npos;
}

/// Lists the names in a value such as `a` or `["a", b]`.
Strings names_in(std::string text) {
  std::ranges::replace_if(
      text,
      [](char c) {
        return contains("[]\"',", {&c, 1});
      },
      ' ');
  return words(text);
}

/// Reads the `key=value` pairs between a spec's brackets. Commas or spaces separate them, and a value may be quoted or
/// a list.
bool parse_brackets(std::string_view text, Fields& fields) {
  while (!(text = text.substr(std::min(text.find_first_not_of(", "), text.size()))).empty()) {
    const auto [key, rest] = cut(text, "=");
    if (!contains(bracket_keys(), trim(key)) || rest.empty()) return false;
    const bool quoted = rest.front() == '\'' || rest.front() == '"';
    const bool is_enclosed = quoted || rest.front() == '[';
    const std::size_t end = quoted        ? closing_quote(rest)
                            : is_enclosed ? rest.find(']')
                                          : std::min(rest.find_first_of(", "), rest.size());
    if (end == std::string_view::npos) return false;
    std::string& value = fields[std::string(trim(key))];
    value = is_enclosed ? rest.substr(1, end - 1) : rest.substr(0, end);
    if (trim(key) == "when") value = replace_all(replace_all(value, "\\\"", "\""), "\\'", "'");
    if (trim(key) == "extras" || trim(key) == "flags") value = join(names_in(value), ",");
    text = rest.substr(end + (is_enclosed ? 1 : 0));
  }
  return true;
}

/// Splits "1.8 py27*" or "1.8=py27*" in two. The build is what follows the last space or `=`, unless that belongs to
/// the version's own syntax, as in ">=1.8, <2".
std::pair<std::string, std::string> split_version_and_build(std::string_view text) {
  const std::size_t at = text.find_last_of(" =");
  if (at == std::string_view::npos) return {std::string(text), ""};
  const std::string_view version = trim(text.substr(0, at));
  const std::string_view build = text.substr(at + 1);
  const bool version_goes_on = version.empty() || contains("=!|,<>~(", version.substr(version.size() - 1)) ||
                               (!build.starts_with('^') && build.find_first_of("|,<>~!") != std::string_view::npos);
  if (version_goes_on) return {join(words(text), ""), ""};
  return {join(words(version), ""), std::string(build)};
}

bool is_single_version(std::string_view text) {
  return text.find_first_of("=,|<>~^") == std::string_view::npos && !text.starts_with('!');
}

void parse_positional(std::string_view text, Fields& fields) {
  auto [version, build] = split_version_and_build(text);
  if (version.starts_with("==") && is_single_version(version.substr(2))) {
    version.erase(0, 2);
  } else if (version.starts_with('=') && is_single_version(version.substr(1))) {
    version = version.substr(1) + (build.empty() && !version.ends_with('*') ? "*" : "");
  }
  fields.emplace("version", version);
  if (!build.empty()) fields.emplace("build", build);
}

/// Moves the subdir of a channel such as "conda-forge/linux-64" into a field of its own.
void split_off_subdir(Fields& fields) {
  const auto channel = fields.find("channel");
  const std::size_t slash = channel == fields.end() ? std::string::npos : channel->second.rfind('/');
  if (slash == std::string::npos) return;
  const std::string last = channel->second.substr(slash + 1);
  if (last != "noarch" && !last.starts_with("linux-") && !last.starts_with("osx-") && !last.starts_with("win-")) return;
  channel->second.erase(slash);
  fields.emplace("subdir", last);
}

}  // namespace

std::string spec_name(std::string_view spec) {
  spec = trim(spec);
  return lower(spec.substr(0, spec.find_first_of(" \t=<>!~[")));
}

std::optional<MatchSpec> MatchSpec::parse(std::string_view text) {
  MatchSpec spec;
  text = trim(text);
  if (const std::size_t open = text.find('['); open != std::string_view::npos && !text.ends_with('$')) {
    if (!text.ends_with(']') || !parse_brackets(text.substr(open + 1, text.size() - open - 2), spec.fields_)) {
      return std::nullopt;
    }
    text = trim(text.substr(0, open));
    spec.fields_.erase("name");
  }
  if (const std::size_t colons = text.rfind("::"); colons != std::string_view::npos) {
    spec.fields_.emplace("channel", text.substr(0, colons));
    text = trim(text.substr(colons + 2));
  }
  split_off_subdir(spec.fields_);
  spec.name_ = spec_name(text);
  if (!is_word(spec.name_, "-_.*+")) return std::nullopt;
  if (const std::string_view rest = trim(text.substr(spec.name_.size())); !rest.empty()) {
    parse_positional(rest, spec.fields_);
  }
  if (!spec.compile()) return std::nullopt;
  return spec;
}

bool MatchSpec::compile_condition() {
  const auto alternatives = split_condition(field("when"));
  for (const Strings& texts : alternatives.value_or(std::vector<Strings>())) {
    std::vector<MatchSpec>& specs = conditions_.emplace_back();
    for (const std::string& text : texts) {
      auto spec = contains(text, "when=") ? std::nullopt : parse(text);
      if (!spec) return false;
      specs.push_back(std::move(*spec));
    }
  }
  return alternatives.has_value();
}

bool MatchSpec::compile() {
  if (fields_.contains("when") && !compile_condition()) return false;
  if (fields_.contains("flags")) flags_ = names_in(field("flags"));
  if (!std::ranges::all_of(extras(), [](const std::string& name) { return is_word(name, "_.+-"); })) return false;
  if (fields_.contains("version") && !(version_ = VersionSpec::parse(field("version")))) return false;
  if (fields_.contains("build_number") && !(build_number_ = VersionSpec::parse(field("build_number")))) return false;
  return !fields_.contains("build") || (build_ = compile_pattern(field("build")));
}

std::string MatchSpec::field(const std::string& key) const {
  const auto found = fields_.find(key);
  return found == fields_.end() ? "" : found->second;
}

Strings MatchSpec::extras() const {
  return names_in(field("extras"));
}

std::optional<MatchSpec> MatchSpec::without_newer_keys() const {
  MatchSpec plain = *this;
  if (plain.fields_.erase("when") + plain.fields_.erase("extras") + plain.fields_.erase("flags") == 0) {
    return std::nullopt;
  }
  plain.conditions_.clear();
  plain.flags_.clear();
  return plain;
}

bool MatchSpec::matches(const Record& record) const {
  for (const std::string& wanted : flags_) {
    if (std::ranges::none_of(record.flags, [&](const std::string& flag) { return glob_matches(wanted, flag); })) {
      return false;
    }
  }
  if (!glob_matches(name_, record.name) || (version_ && !version_->matches(record.version)) ||
      (build_ && !build_(record.build))) {
    return false;
  }
  if (build_number_ && !build_number_->matches(Version::parse(std::to_string(record.build_number)).value())) {
    return false;
  }
  const auto allows = [&](const char* key, std::string_view value) {
    const auto wanted = fields_.find(key);
    return wanted == fields_.end() || glob_matches(wanted->second, value);
  };
  return allows("subdir", record.subdir) && allows("fn", record.file) && allows("md5", record.md5) &&
         allows("sha256", record.sha256 ? std::string_view(record.sha256->hex()) : "");
}

bool MatchSpec::is_uniform(const Record& a, const Record& b) const {
  if (a.track_features != b.track_features || (version_ && !version_->is_uniform(a.version, b.version))) return false;
  return fields_.size() == (version_ ? 1U : 0U) || (version_ && !version_->matches(a.version));
}

std::string MatchSpec::str() const {
  Fields rest = fields_;
  std::erase_if(rest, [](const auto& entry) { return entry.second == "*"; });
  const auto take = [&](const char* key) {
    auto node = rest.extract(key);
    return node ? node.mapped() : "";
  };

  std::string text = take("channel");
  if (!text.empty()) text += (rest.contains("subdir") ? "/" + take("subdir") : "") + "::";
  text += name_;

  const std::string version = rest.contains("version") ? rest["version"] : "";
  const bool negated_or_compatible = version.starts_with("!=") || version.starts_with("~=");
  if (negated_or_compatible && is_single_version(version.substr(2)) && !rest.contains("build")) {
    text += take("version");
  } else if (!version.empty() && is_single_version(version)) {
    take("version");
    const bool is_prefix = version.ends_with('*');
    text += is_prefix ? "=" + version.substr(0, version.size() - (version.ends_with(".*") ? 2 : 1)) : "==" + version;
    if (!is_prefix && rest.contains("build") && is_word(rest["build"], "_.+")) text += "=" + take("build");
  }

  Strings brackets;
  for (const std::string& key : bracket_keys()) {
    if (!rest.contains(key)) continue;
    const std::string& value = rest[key];
    const bool plain = value.find_first_of(", =<>|^") == std::string::npos;
    brackets.push_back(key + "=" + (plain ? value : "'" + replace_all(value, "'", "\\'") + "'"));
  }
  return brackets.empty() ? text : text + "[" + join(brackets, ",") + "]";
}

}  // namespace gpuenv::conda
