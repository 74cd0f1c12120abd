#include <algorithm>

#include "gpuenv/conda/match_spec.hpp"
#include "gpuenv/conda/relocate.hpp"
#include "testing.hpp"

using namespace gpuenv;
using namespace gpuenv::testing;
using namespace std::string_literals;

TEST_CASE("a binary keeps its length, with the padding after each string's end", "[conda]") {
  CHECK(conda::relocate_binary("\1/holder/lib:/holder/x\0tail"s, "/holder", "/env") ==
        "\1/env/lib:/env/x\0\0\0\0\0\0\0tail"s);
  CHECK(message_of([] { conda::relocate_binary("/holder", "/holder", "/too/long"); }) ==
        "the environment's path has 9 bytes, and this package has room for 7 [set GPUENV_HOME to a shorter path]");
}

TEST_CASE("a shebang that the prefix would break is rerouted", "[conda]") {
  CHECK(conda::relocate_text("#!/holder/bin/python -E\n'/holder'\n", "/holder", "/env") ==
        "#!/env/bin/python -E\n'/env'\n");
  CHECK(conda::relocate_text("#!/holder/bin/perl\n", "/holder", "/my env") == "#!/usr/bin/env perl\n");
  CHECK(conda::relocate_text("#!/holder/bin/python\n", "/holder", "/" + std::string(130, 'x'))
            .starts_with("#!/bin/sh\n"));
}

TEST_CASE("a spec's condition is split into alternatives", "[conda]") {
  const auto alternatives = [](const std::string& condition) {
    const auto spec = conda::MatchSpec::parse("x[when=\"" + condition + "\"]");
    if (!spec) return "malformed"s;
    CHECK(conda::MatchSpec::parse(spec->str()).value().str() == spec->str());
    Strings texts;
    for (const auto& all : spec->conditions()) {
      Strings names;
      for (const conda::MatchSpec& each : all) names.push_back(each.name() + each.field("version"));
      texts.push_back(join(names, " "));
    }
    return join(texts, " | ");
  };
  CHECK(alternatives("a or b and c>=2") == "a | b c>=2");
  CHECK(alternatives("(a or b)and c[version='>=1, <2']") == "a c>=1, <2 | b c>=1, <2");
  CHECK(alternatives(R"(a[version=\"2.*\"])") == "a2.*");
  for (const char* text : {"", "a and", "(a", "a)", "or a", "a[when='b']"}) CHECK(alternatives(text) == "malformed");
  CHECK(alternatives(std::string(100'000, '(')) == "malformed");
}

TEST_CASE("a regular expression matches whole texts, and only a bounded one is accepted", "[conda]") {
  const auto spec = parsed<conda::MatchSpec>(R"(a * ^py3\d{1,2}_h[0-9a-f]{7}_0$)");
  CHECK(spec.matches({.name = "a", .build = "py310_h0123abc_0"}));
  CHECK_FALSE(spec.matches({.name = "a", .build = "py310_h0123abc_01"}));
  for (const char* text : {R"(^(1)\1$)", "^(1$", "^((1{1000}){1000}){1000}$"}) {
    CHECK_FALSE(conda::VersionSpec::parse(text));
  }
}

TEST_CASE("a spec that is uniform between two builds has one answer for all between them", "[conda]") {
  std::vector<conda::Record> builds;
  for (const char* version :
       {"0.9",    "1.0dev", "1.0a",    "1.0d1", "1.0rc1", "1",    "1.0.0", "1.0+1", "1.0+2", "1.0.1",
        "1.0.2a", "1.0.2",  "1.0post", "1.1",   "1.1.1",  "1.10", "2a",    "2.0",   "2.1",   "1!0.5"}) {
    for (const char* build : {"a_0", "b_0", "c_0"}) {
      builds.push_back({.name = "p",
                        .version = parsed<conda::Version>(version),
                        .build = build,
                        .file = build,
                        .track_features = *build == 'c' ? 1U : 0U});
    }
  }
  std::ranges::sort(builds, conda::ranks_before);
  for (const std::string text : {"", ">=1.0.1", "<2", "1.0", "1.0.*", "!=1.0.*", "!=1.1", "1.0d*", "=1", ">1.0.*",
                                 "~=1.0.1", "1.0+1.*", ">=1,<1.1|>2", "*.1", "^1.1.*$", "1.1 a*", "* b_0", ">=1 a_0"}) {
    const auto spec = parsed<conda::MatchSpec>("p " + text);
    std::size_t uniform_pairs = 0;
    for (std::size_t first = 0; first < builds.size(); ++first) {
      bool is_mixed = false;
      for (std::size_t last = first + 1; last < builds.size(); ++last) {
        is_mixed = is_mixed || spec.matches(builds[last]) != spec.matches(builds[first]);
        if (!spec.is_uniform(builds[first], builds[last])) continue;
        CAPTURE(text, first, last);
        REQUIRE_FALSE(is_mixed);
        ++uniform_pairs;
      }
    }
    CAPTURE(text);
    CHECK((uniform_pairs == 0) == contains(Strings{"1.0d*", "*.1", "^1.1.*$", "* b_0"}, text));
  }
}
