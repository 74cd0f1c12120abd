#include "gpuenv/conda/match_spec.hpp"
#include "testing.hpp"

using namespace gpuenv;
using namespace gpuenv::testing;
using conda::MatchSpec;
using conda::Version;
using conda::VersionSpec;

TEST_CASE("conda versions", "[conformance]") {
  const Value data = vectors("conda-versions.json");
  for (const Value& list : data.members()) {
    if (!list.key().starts_with("ascending")) continue;
    std::optional<Version> previous;
    for (const Value& group : list.items()) {
      const auto first = parsed<Version>(group.items().front().text());
      CAPTURE(list.key(), first.str());
      if (previous) CHECK((*previous < first && first > *previous));
      for (const std::string& twin : group.texts()) CHECK(parsed<Version>(twin) == first);
      previous = first;
    }
  }
  for (const Value& pair : data["equal"].items()) {
    CHECK(parsed<Version>(pair.texts()[0]) == parsed<Version>(pair.texts()[1]));
  }
  for (const std::string& text : data["invalid"].texts()) {
    CAPTURE(text);
    CHECK_FALSE(Version::parse(text));
  }
}

TEST_CASE("conda version specs", "[conformance]") {
  const Value data = vectors("conda-matchspecs.json");
  for (const char* list : {"version_match", "version_match_regex"}) {
    for (const Value& row : data[list].items()) {
      const Strings cells = row.texts();
      CAPTURE(cells);
      CHECK(parsed<VersionSpec>(cells[0]).matches(parsed<Version>(cells[1])) == (cells[2] == "true"));
    }
  }
  for (const std::string& text : data["invalid_version_specs"].texts()) {
    CAPTURE(text);
    CHECK_FALSE(VersionSpec::parse(text));
  }
}

TEST_CASE("MatchSpecs parse and print", "[conformance]") {
  const Value data = vectors("conda-matchspecs.json");
  for (const Value& row : data["parse"].items()) {
    CAPTURE(row["input"].text());
    const auto spec = parsed<MatchSpec>(row["input"].text());
    CHECK(spec.name() == row["fields"]["name"].text());
    for (const char* key : {"channel", "subdir", "version", "build", "md5"}) {
      CHECK(spec.field(key) == row["fields"][key].text_or(""));
    }
  }
  for (const Value& row : data["canonical"].items()) CHECK(parsed<MatchSpec>(row.texts()[0]).str() == row.texts()[1]);
  for (const Value& group : data["equivalent"].items()) {
    for (const std::string& text : group.texts()) {
      CHECK(parsed<MatchSpec>(text).str() == parsed<MatchSpec>(group.texts()[0]).str());
    }
  }
  for (const char* list : {"valid", "invalid"}) {
    for (const Value& text : data[list].items()) {
      CAPTURE(text.text());
      CHECK(MatchSpec::parse(text.text()).has_value() == (text.key() == "valid"));
    }
  }
}

TEST_CASE("MatchSpecs match", "[conformance]") {
  const Value data = vectors("conda-matchspecs.json");
  for (const Value& row : data["match"].items()) {
    CAPTURE(row["spec"].text());
    const Value& record = row["record"];
    const conda::Record candidate{record["name"].text(), parsed<Version>(record["version"].text()),
                                  record["build"].text(), record["build_number"].number()};
    CHECK(parsed<MatchSpec>(row["spec"].text()).matches(candidate) == row["expected"].flag());
  }
}
