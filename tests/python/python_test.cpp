#include <algorithm>

#include "gpuenv/python/index_page.hpp"
#include "gpuenv/python/interpreter.hpp"
#include "testing.hpp"

using namespace gpuenv;
using namespace gpuenv::python;
using namespace gpuenv::testing;

namespace {

TagOrder tags_of(const char* version, bool free_threaded = false) {
  return TagOrder({parsed<Version>(version), free_threaded, Platform::linux_64, NumericVersion::of(2, 17)});
}

}  // namespace

TEST_CASE("old metadata's specifiers are repaired", "[python]") {
  const auto repaired = [](const char* text) { return SpecifierSet::repair(text).value().str(); };
  CHECK(repaired(">=1.9.*") == ">=1.9");
  CHECK(repaired("!=3.0*, >=2.7,") == "!=3.0.*,>=2.7");
  CHECK(repaired(">=7.2<8") == ">=7.2,<8");
  CHECK(repaired(">= '3.6'") == ">=3.6");
  CHECK_FALSE(SpecifierSet::repair(">dev"));
}

TEST_CASE("a bare version is a prefix", "[python]") {
  for (const char* text : {"2.5", "v2.5", "2.5.x", "2.5.*", "=2.5"}) {
    CAPTURE(text);
    CHECK(parsed<Range>(text).contains(parsed<Version>("2.5.3")));
    CHECK_FALSE(parsed<Range>(text).contains(parsed<Version>("2.50")));
  }
  CHECK_FALSE(parsed<Range>("==2.5").contains(parsed<Version>("2.5.3")));
  CHECK(parsed<Range>("8.2.0.53").overlaps(NumericVersion::of(8, 2)));
  CHECK(parsed<Range>(">8.2").overlaps(NumericVersion::of(8, 2)));
  CHECK_FALSE(parsed<Range>("<8.2").overlaps(NumericVersion::of(8, 2)));
}

TEST_CASE("wheel tags rank as pip ranks them", "[python]") {
  const TagOrder tags = tags_of("3.8.20");
  const Strings best_first{"cp38-cp38-manylinux_2_17_x86_64",
                           "cp38-cp38-manylinux2014_x86_64",
                           "cp38-cp38-manylinux1_x86_64",
                           "cp38-cp38-linux_x86_64",
                           "cp38-abi3-manylinux1_x86_64",
                           "cp36-abi3-manylinux2010_x86_64",
                           "py3-none-manylinux1_x86_64",
                           "py3-none-any",
                           "py30-none-any"};
  for (std::size_t i = 1; i < best_first.size(); ++i) {
    CHECK(tags.rank({best_first[i - 1]}).value() < tags.rank({best_first[i]}).value());
  }
  CHECK_FALSE(tags.rank(
      {"cp38-cp38-manylinux_2_28_x86_64", "cp39-abi3-linux_x86_64", "cp38-cp38-musllinux_1_1_x86_64", "py2-none-any"}));
  CHECK(tags_of("3.6.15").rank({"cp36-cp36m-manylinux1_x86_64"}));
  CHECK(tags_of("3.13.0", true).rank({"cp313-cp313t-manylinux1_x86_64"}));
  CHECK_FALSE(tags_of("3.13.0", true).rank({"cp38-abi3-manylinux1_x86_64"}));
  CHECK(glibc_needed({"cp38-cp38-manylinux_2_28_x86_64", "cp38-cp38-manylinux2010_x86_64"}).value().str() == "2.12");
}

TEST_CASE("an HTML page is read with its escapes and attributes", "[python]") {
  const std::string digest(64, 'a');
  const std::string html = R"(<BASE href="/files/"><!-- <a href="torch-0.1.tar.gz"> -->
    <a href='torch-2.0%2Bcu118-cp38-cp38-linux_x86_64.whl#sha256=)" +
                           digest +
                           R"(' data-requires-python="&gt;=3.8,&#60;4" data-yanked data-dist-info-metadata=true>x</a>
    <a href=torchvision-1.0.tar.gz>other project</a> <a href="torch-1.0.egg">other kind</a> <a href="Torch-1.0.zip">x</a>)";
  const auto files =
      parse_index_page({.status = 200, .url = fetch::Url("https://index.example.org/torch/"), .body = html}, "torch");
  REQUIRE(files.size() == 2);
  CHECK(files[0].parsed.version.str() == "2.0+cu118");
  CHECK(files[0].url().str() == "https://index.example.org/files/torch-2.0%2Bcu118-cp38-cp38-linux_x86_64.whl");
  CHECK(files[0].sha256.value().hex() == digest);
  CHECK(files[0].requires_python == ">=3.8,<4");
  CHECK((files[0].yanked && files[0].has_sidecar && !files[1].yanked && !files[1].has_sidecar));
}

TEST_CASE("a newer major version of the Simple API is refused", "[python]") {
  const fetch::Response page{200,
                             fetch::Url("https://index.example.org/a/"),
                             {{"content-type", "application/vnd.pypi.simple.v1+json"}},
                             R"({"meta": {"api-version": "2.0"}})"};
  CHECK(thrown_by([&] { parse_index_page(page, "a"); }).failure() == Failure::download);
}

TEST_CASE("PKG-INFO binds from version 2.2 on, unless dynamic", "[python]") {
  CHECK_FALSE(Metadata::parse("Metadata-Version: 2.1\nRequires-Dist: a\n").is_static);
  CHECK_FALSE(Metadata::parse("Metadata-Version: 2.4\nDynamic: Requires-Dist\n").is_static);
  const auto metadata =
      Metadata::parse("Metadata-Version: 2.2\r\nRequires-Dist: a (>=1.*)\r\n\r\nRequires-Dist: prose\r\n");
  CHECK(metadata.is_static);
  REQUIRE(metadata.requirements.size() == 1);
  CHECK(metadata.requirements[0].str() == "a>=1");
}

TEST_CASE("entry points cannot name a path or hold code", "[python]") {
  CHECK(parsed<EntryPoint>("my-tool = pkg.cli:App.main [extra]").attribute == "App.main");
  CHECK_FALSE(EntryPoint::parse("../tool = pkg:main"));
  CHECK_FALSE(EntryPoint::parse("tool = pkg:main; print(1)"));
}

TEST_CASE("RECORD quotes commas", "[python]") {
  const std::string csv = "\"a,\"\"b\"\".py\",sha256=x,1\nRECORD,,\n";
  CHECK(parse_record(csv).at(0).path == "a,\"b\".py");
  CHECK(format_record(parse_record(csv)) == csv);
}

TEST_CASE("a range overlaps a series exactly when the two together can be satisfied", "[python]") {
  const Strings operators{"==", "!=", "<", "<=", ">", ">=", "~=", "==="};
  const Strings bounds{"2", "2.0", "2.1", "2.1.*", "2.*", "2.1.3", "2.1rc1", "2.1.post1", "2.2.dev0", "3.0", "1!2.1"};
  Strings clauses;
  for (const std::string& op : operators) {
    for (const std::string& bound : bounds) {
      if (python::Specifier::parse(op + bound)) clauses.push_back(op + bound);
    }
  }
  for (const std::string& clause : clauses) {
    for (const char* other : {"", ",<2.1.4", ",>=2.1.2", ",!=2.1"}) {
      for (const std::string series : {"2", "2.0", "2.1", "2.1.3", "2.2", "3"}) {
        const std::string range = clause + other;
        CAPTURE(range, series);
        CHECK(python::SpecifierSet::parse(range).value().overlaps(NumericVersion::parse(series).value()) ==
              python::SpecifierSet::parse(join({range, "==" + series + ".*"}, ",")).value().is_satisfiable());
      }
    }
  }
}

TEST_CASE("specifiers that are uniform between two versions have one answer for all between them", "[python]") {
  std::vector<python::Version> versions;
  for (const char* release :
       {"0.9", "1", "1.0.0", "1.0.1", "1.4", "1.4.2", "1.4.2.1", "1.4.9", "1.5", "2.0", "1!0.1"}) {
    for (const std::string suffix : {".dev1", "rc1", "rc1.post1", "", "+cpu", ".post1.dev0", ".post1"}) {
      versions.push_back(parsed<python::Version>(release + suffix));
    }
  }
  std::ranges::stable_sort(versions);
  for (const char* text :
       {"", ">=1.4", ">1.4", ">1.4rc1", "<1.5", "<1.4.post1", "<=1.4.2", "==1.4", "==1.4+cpu", "==1.4.*", "==1.0.*",
        "!=1.4.*", "!=1.4.2", "~=1.4.2", "~=1.4", "===1.0.0", "===odd", ">=1,<2,!=1.4.2", ">=1!0"}) {
    const auto specifiers = parsed<python::SpecifierSet>(text);
    std::size_t uniform_pairs = 0;
    for (std::size_t first = 0; first < versions.size(); ++first) {
      bool is_mixed = false;
      for (std::size_t last = first + 1; last < versions.size(); ++last) {
        is_mixed = is_mixed || specifiers.contains(versions[last]) != specifiers.contains(versions[first]);
        if (!specifiers.is_uniform(versions[first], versions[last])) continue;
        CAPTURE(text, first, last);
        REQUIRE_FALSE(is_mixed);
        ++uniform_pairs;
      }
    }
    CAPTURE(text);
    CHECK(uniform_pairs > versions.size());
  }
}
