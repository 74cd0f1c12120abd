#include <algorithm>

#include "gpuenv/python/file_name.hpp"
#include "gpuenv/python/requirement.hpp"
#include "testing.hpp"

using namespace gpuenv;
using namespace gpuenv::python;
using namespace gpuenv::testing;

namespace {

template <class T>
void check_parses(const Value& list, bool expected) {
  for (const std::string& text : list.texts()) {
    CAPTURE(text);
    CHECK(T::parse(text).has_value() == expected);
  }
}

Strings sorted(Strings texts) {
  std::sort(texts.begin(), texts.end());
  return texts;
}

/// The vectors' `filter`: `contains`, under the packaging library's rule for pre-releases. gpuenv's
/// own rule is a ranking, which tests/cli/test_conformance.py covers.
Strings filtered(const SpecifierSet& set, const Value& prereleases, const Strings& versions) {
  Strings all;
  Strings finals;
  for (const std::string& text : versions) {
    if (!set.contains(parsed<Version>(text))) continue;
    all.push_back(text);
    if (!parsed<Version>(text).is_prerelease()) finals.push_back(text);
  }
  if (prereleases.present()) return prereleases.flag() ? all : finals;
  const bool opted_in = std::any_of(set.clauses.begin(), set.clauses.end(), [](const Specifier& clause) {
    return clause.op != Specifier::Op::not_equal && clause.version.is_prerelease();
  });
  return opted_in || finals.empty() ? all : finals;
}

}  // namespace

TEST_CASE("PEP 440 versions", "[conformance]") {
  const Value data = vectors("pep440-versions.json");
  const Strings ascending = data["ascending"].texts();
  for (std::size_t i = 0; i < ascending.size(); ++i) {
    for (std::size_t j = 0; j < ascending.size(); ++j) {
      CAPTURE(ascending[i], ascending[j]);
      CHECK((parsed<Version>(ascending[i]) < parsed<Version>(ascending[j])) == (i < j));
    }
  }
  for (const Value& row : data["normalize"].items()) CHECK(parsed<Version>(row.texts()[0]).str() == row.texts()[1]);
  for (const Value& row : data["is_prerelease"].items()) {
    CHECK(parsed<Version>(row.texts()[0]).is_prerelease() == row.items()[1].flag());
  }
  check_parses<Version>(data["invalid"], false);
}

TEST_CASE("PEP 440 specifiers", "[conformance]") {
  const Value data = vectors("pep440-specifiers.json");
  check_parses<Specifier>(data["valid"], true);
  check_parses<Specifier>(data["invalid"], false);
  for (const char* list : {"contains", "arbitrary_equality"}) {
    for (const Value& row : data[list].items()) {
      const Strings cells = row.texts();
      CAPTURE(cells);
      const bool contained = row.key() == "contains"
                                 ? parsed<SpecifierSet>(cells[0]).contains(parsed<Version>(cells[1]))
                                 : parsed<Specifier>(cells[0]).contains(cells[1]);
      CHECK(contained == (cells[2] == "true"));
    }
  }
  for (const char* list : {"empty", "non_empty"}) {
    for (const Value& text : data[list].items()) {
      CAPTURE(text.text());
      CHECK(parsed<SpecifierSet>(text.text()).is_satisfiable() == (text.key() == "non_empty"));
    }
  }
  for (const Value& row : data["filter"].items()) {
    CAPTURE(row["specifier"].text());
    CHECK(filtered(parsed<SpecifierSet>(row["specifier"].text()), row["prereleases"], row["versions"].texts()) ==
          row["expected"].texts());
  }
}

TEST_CASE("PEP 508 markers", "[conformance]") {
  const Value data = vectors("pep508-markers.json");
  for (const Value& row : data["evaluate"].items()) {
    CAPTURE(row["marker"].text());
    MarkerEnvironment environment = row["environment"].text_map();
    environment.merge(data["base_environment"].items().front().text_map());
    CHECK(parsed<Marker>(row["marker"].text()).evaluate(environment) == row["expected"].flag());
  }
  for (const Value& row : data["normalize"].items()) CHECK(parsed<Marker>(row.texts()[0]).str() == row.texts()[1]);
  check_parses<Marker>(data["valid"], true);
  check_parses<Marker>(data["valid_legacy_names"], true);
  check_parses<Marker>(data["invalid"], false);
}

TEST_CASE("PEP 508 requirements", "[conformance]") {
  const Value data = vectors("pep508-requirements.json");
  for (const Value& row : data["valid"].items()) {
    CAPTURE(row["input"].text());
    const auto requirement = parsed<Requirement>(row["input"].text());
    CHECK(requirement.name == row["name"].text());
    CHECK(sorted(requirement.extras) == sorted(row["extras"].texts()));
    CHECK(sorted(words(replace_all(requirement.specifiers.str(), ",", " "))) == sorted(row["specifiers"].texts()));
    CHECK(requirement.url == row["url"].text_or(""));
    CHECK((requirement.marker ? requirement.marker->str() : "") == row["marker"].text_or(""));
  }
  check_parses<Requirement>(data["invalid"], false);
  for (const char* list : {"equivalent", "different"}) {
    for (const Value& row : data[list].items()) {
      CAPTURE(row.texts());
      CHECK((parsed<Requirement>(row.texts()[0]) == parsed<Requirement>(row.texts()[1])) ==
            (row.key() == "equivalent"));
    }
  }
  for (const Value& row : data["normalize_name"].items()) CHECK(normalize_name(row.texts()[0]) == row.texts()[1]);
}

TEST_CASE("wheel names and tags", "[conformance]") {
  const Value data = vectors("pep508-requirements.json");
  for (const Value& row : data["wheel_filenames"].items()) {
    CAPTURE(row["filename"].text());
    const FileName name = FileName::parse_wheel(row["filename"].text()).value();
    CHECK(name.project == row["name"].text());
    CHECK(name.version.str() == row["version"].text());
    CHECK((name.build ? Strings{std::to_string(name.build->first), name.build->second} : Strings{}) ==
          row["build"].texts());
    CHECK(name.tags == row["tags"].texts());
  }
  for (const std::string& text : data["invalid_wheel_filenames"].texts()) {
    CAPTURE(text);
    CHECK_FALSE(FileName::parse_wheel(text));
  }
}
