// Transfers themselves are tested against a misbehaving server, in tests/cli/test_fetch.py.
#include "gpuenv/fetch/url.hpp"

#include "testing.hpp"

using namespace gpuenv;
using namespace gpuenv::testing;

TEST_CASE("credentials follow links to their own origin only", "[fetch]") {
  const std::string page = "https://me:p%40ss@index.example.org/simple/a/";
  CHECK(fetch::resolve_link(page, "../../f/a.whl") == "https://me:p%40ss@index.example.org/f/a.whl");
  CHECK(fetch::resolve_link(page, "https://index.example.org/a.whl") == "https://me:p%40ss@index.example.org/a.whl");
  CHECK(fetch::resolve_link(page, "https://files.example.org/a.whl") == "https://files.example.org/a.whl");
  CHECK(fetch::resolve_link(page, "//files.example.org/a.whl") == "https://files.example.org/a.whl");
  CHECK(fetch::resolve_link(page, "http://index.example.org/a.whl") == "http://index.example.org/a.whl");
  CHECK(fetch::redacted(page + "?token=1") == "https://index.example.org/simple/a/");
}

TEST_CASE("a remote page cannot point at a local file", "[fetch]") {
  CHECK(thrown_by([] { fetch::resolve_link("https://index.example.org/", "file:///data/a.whl"); }).failure() ==
        Failure::download);
  CHECK(fetch::resolve_link("file:///data/my%20index/index.html", "a.whl") == "file:///data/my%20index/a.whl");
}

TEST_CASE("an address is a URL or a folder", "[fetch]") {
  CHECK(fetch::location_to_url("https://index.example.org/simple/", "") == "https://index.example.org/simple");
  CHECK(fetch::location_to_url("../my wheels", "/project/envs") == "file:///project/my%20wheels");
  CHECK_FALSE(fetch::location_to_url("ftp://index.example.org", ""));
}
