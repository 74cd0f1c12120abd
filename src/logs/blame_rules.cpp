#include "blame_rules.hpp"

#include <algorithm>

#include "gpuenv/recipe/internal_table.hpp"
#include "pattern.hpp"

namespace gpuenv::logs {
namespace {

struct Rule {
  Value row;
  std::vector<Pattern> patterns;
};

const std::vector<Rule>& rules() {
  static const std::vector<Rule> all = [] {
    std::vector<Rule> read;
    const Value table = recipe::internal_table("tracebacks");
    for (const Value& row : table.required("tracebacks").items()) {
      read.push_back({row});
      for (const std::string& text : row.required("match").texts()) read.back().patterns.emplace_back(text);
    }
    return read;
  }();
  return all;
}

Blames read_blames(const Value& value) {
  static const std::map<std::string, Blames> names{{"package", Blames::package},
                                                   {"module", Blames::module},
                                                   {"missing-module", Blames::missing_module},
                                                   {"missing-package", Blames::missing_package},
                                                   {"library", Blames::library},
                                                   {"callee", Blames::callee},
                                                   {"newer-python", Blames::newer_python},
                                                   {"gpu", Blames::gpu},
                                                   {"display", Blames::display},
                                                   {"network", Blames::network},
                                                   {"nothing", Blames::nothing}};
  return names.at(value.text());
}

RuleMatch filled(const Value& row, TextMap captures) {
  const auto field = [&](const std::string& key) {
    std::string text = row[key].text_or(captures[key]);
    for (const auto& [name, value] : captures) text = replace_all(text, "{" + name + "}", value);
    return text;
  };
  const std::string age = row["age"].text_or("");
  return {
      read_blames(row.required("blames")),
      {field("package"), age.empty() ? Age::unknown : (age == "too-new" ? Age::too_new : Age::too_old), field("bound")},
      field("module"),
      field("library")};
}

std::optional<RuleMatch> first_match(std::string_view line, std::string_view code, bool printed) {
  const std::string lowered = lower(line);
  for (const auto& [row, patterns] : rules()) {
    if ((printed && !row["printed"].present()) || !glob_matches(row["code"].text_or("*"), code)) continue;
    for (const Pattern& pattern : patterns) {
      auto captures = pattern.match(line, lowered);
      const auto holds = [&](const Value& names) {
        return recipe::NamePatterns(names).match((*captures)[names.key()]);
      };
      if (captures && std::ranges::all_of(row["where"].members(), holds)) return filled(row, *captures);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<RuleMatch> match_raised(std::string_view line, std::string_view code) {
  return first_match(line, code, false);
}

std::optional<RuleMatch> match_printed(std::string_view line) {
  return first_match(line, "", true);
}

}  // namespace gpuenv::logs
