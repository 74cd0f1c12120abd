#include "gpuenv/conda/repodata.hpp"

#include <fmt/core.h>

#include "gpuenv/os/files.hpp"
#include "testing.hpp"

using namespace gpuenv;
using namespace gpuenv::testing;
using namespace std::string_literals;

namespace {

/// Feeds the text in pieces of one size, and saves the result as "saved" if there is a directory.
conda::Repodata repodata_of(std::string_view text, std::size_t piece = 1000, const fs::path& directory = {}) {
  conda::RepodataBuilder builder(directory, "test");
  for (std::size_t at = 0; at < text.size(); at += piece) builder.feed(text.substr(at, piece));
  const std::string base_url = builder.end();
  if (!directory.empty()) builder.save(directory / "saved", "If-None-Match: x", base_url);
  return builder.finish("noarch");
}

Strings files_of(const conda::Repodata& repodata, const std::string& name) {
  Strings files;
  for (const conda::Record& record : repodata.records(name)) files.push_back(record.file);
  return files;
}

/// Returns 3 MB of repodata in which the builds of `a` and `b` take turns.
std::string large_repodata() {
  std::string text = R"({"info": {"base_url": "../pool"}, "packages": {"": {})";
  for (int i = 0; i < 3000; ++i) {
    text += fmt::format(R"(, "{0}-{1}-0.tar.bz2": {{"name": "{0}", "version": "{1}", "build": "0", "license": "{2}"}})",
                        i % 3 == 0 ? "a" : "b", i, std::string(1000, 'x'));
  }
  return text + "}}";
}

}  // namespace

TEST_CASE("repodata merges its two lists and survives a bad record", "[conda]") {
  const conda::Repodata repodata = repodata_of(R"({"packages": {
      "a-b-1-0.tar.bz2": {"name": "a-b", "version": "1", "build": "0"},
      "a-b-2-0.tar.bz2": {"name": "a-b", "version": "2", "build": "0", "sha256": null, "timestamp": 1600000000, "track_features": "x, y"},
      "a-b-3-0.tar.bz2": {"name": "a-b", "version": "3..", "build": "0"}},
    "removed": [], "packages.conda": {"a-b-1-0.conda": {"name": "a-b", "version": "1", "build": "0", "depends": ["c >=1"]}},
    "info": {"base_url": "../pool"}})");
  const std::vector<conda::Record> records = repodata.records("a-b");
  REQUIRE(records.size() == 2);
  CHECK(records[0].file == "a-b-1-0.conda");
  CHECK(records[0].depends == Strings{"c >=1"});
  CHECK_FALSE(records[1].sha256);
  CHECK(records[1].timestamp == 1600000000000);
  CHECK(records[1].track_features == 2);
  CHECK(repodata.base_url() == "../pool");
}

TEST_CASE("repodata reads the same wherever it is cut into pieces, and not at all if its end is missing", "[conda]") {
  const std::string text = R"({"repodata_version": 1, "removed": ["x", [{"packages": {"z-1-0.conda": {}}}], -1.5e3],
    "signatures": {"packages": {"z-1-0.conda": {}}, "base_url": "no"}, "info" : { "base_url" : "..\/pool" },
    "packages": {
      "a-1-0.tar.bz2": {"license": "} or {", "name": "a", "version": "1", "build": "0"},
      "a-2\u002b1-0.tar.bz2": {"license": "\"}\\", "name": "a", "version": "2+1", "build": "0"},
      "a-3-0.tar.bz2": {"extra_depends": {"e": ["b"]}, "name": "a", "version": "3", "build": "0"}},
    "packages.conda": null,
    "v3": {"whl": {"a-5-0": {}}, "conda": {"a-4-0": {"name": "a", "version": "4", "build": "0"}}}})";
  for (std::size_t size = 1; size < text.size(); ++size) {
    CAPTURE(size);
    const conda::Repodata repodata = repodata_of(text, size);
    REQUIRE(files_of(repodata, "a") == Strings{"a-1-0.tar.bz2", "a-2+1-0.tar.bz2", "a-3-0.tar.bz2", "a-4-0.conda"});
    REQUIRE(repodata.names() == Strings{"a"});
    REQUIRE(repodata.base_url() == "../pool");
    REQUIRE(thrown_by([&] { repodata_of(text.substr(0, size)); }).failure() == Failure::download);
  }
}

TEST_CASE("empty repodata is valid, and a web page or broken JSON is not", "[conda]") {
  for (const char* text : {"", " \n", "{}", "\xEF\xBB\xBF{}"}) CHECK(repodata_of(text).names().empty());
  for (const std::string& text :
       {"<html>Sign in</html>"s, "[]"s, "{} {}"s, R"({"a" 1})"s, R"({"a": 1 "b": 2})"s, R"({"a": 1,})"s, R"({"a": })"s,
        R"({"a": [1}})"s, R"({"packages": {"a-1-0.conda": 1}})"s, "{\"packages\": {\"a-1-0.conda\": {\"\0\": 1}}}"s,
        R"({"a": )" + std::string(2000, '[') + std::string(2000, ']') + "}"}) {
    CAPTURE(text);
    CHECK(thrown_by([&] { repodata_of(text); }).failure() == Failure::download);
  }
}

TEST_CASE("an entry of repodata that never ends is refused before it fills the memory", "[conda]") {
  conda::RepodataBuilder builder({}, "test");
  builder.feed(R"({"a": ")");
  const std::string megabyte(1'000'000, 'x');
  CHECK(message_of([&] {
          for (int i = 0; i < 64; ++i) builder.feed(megabyte);
        }) == "test is not a conda index: one of its entries is larger than 64.0 MB");
}

TEST_CASE("saved repodata gives the same records, unless it was cut short", "[conda][linux]") {
  const os::ScopedDirectory directory = temporary_directory();
  const fs::path path = directory.path() / "saved";
  const conda::Repodata fresh = repodata_of(large_repodata(), 1000, directory.path());
  CHECK(os::list_directory(directory.path()).size() == 1);
  const auto saved = conda::Repodata::open(path, "noarch");
  REQUIRE(saved);
  CHECK(saved->names() == Strings{"a", "b"});
  CHECK(saved->records("a").size() == 1000);
  CHECK(files_of(*saved, "b") == files_of(fresh, "b"));
  CHECK(saved->records("c").empty());
  CHECK(saved->base_url() == "../pool");
  CHECK(saved->validator() == "If-None-Match: x");
  for (int missing = 1; missing < 40; ++missing) {
    fs::resize_file(path, fs::file_size(path) - 1);
    CHECK_FALSE(conda::Repodata::open(path, "noarch"));
  }
}

TEST_CASE("repodata stays in memory if the cache cannot be written", "[conda]") {
  const os::ScopedDirectory directory = temporary_directory();
  os::File::create(directory.path() / "file").write("This is no directory.");
  CHECK(repodata_of(large_repodata(), 1000, directory.path() / "file").records("b").size() == 2000);
}

TEST_CASE("the repodata that earlier releases saved is read", "[conda]") {
  const os::ScopedDirectory directory = temporary_directory();
  const std::string records = "a-1-0.conda\0"s + R"({"name": "a", "version": "1", "build": "0"},)" + '\0';
  const std::string heading = fmt::format("If-None-Match: x\n../pool\na 0 {}\n", records.size());
  for (const std::string version : {"1", "2"}) {
    os::File::create(directory.path() / version)
        .write(
            fmt::format("gpuenv-repodata {} {} {}\n{}{}", version, heading.size(), records.size(), heading, records));
    const conda::Repodata saved = conda::Repodata::open(directory.path() / version, "noarch").value();
    CHECK(files_of(saved, "a") == Strings{"a-1-0.conda"});
    CHECK(saved.base_url() == "../pool");
    CHECK(saved.validator() == (version == "2" ? "If-None-Match: x" : ""));
  }
}
