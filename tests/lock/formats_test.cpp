// The samples in tests/formats are what released versions wrote. They are never edited.
#include "gpuenv/lock/lock.hpp"
#include "gpuenv/manifest/manifest.hpp"
#include "testing.hpp"

using namespace gpuenv;
using namespace gpuenv::testing;

TEST_CASE("locks of each format read whole, and are still fresh", "[lock]") {
  for (const std::string name : {"1/tf25", "1/everything", "2/builds"}) {
    CAPTURE(name);
    const fs::path manifest = source_path("tests/formats/" + name + ".yaml");
    const lock::Lock lock = lock::read_lock(lock::path_beside(manifest));
    CHECK(lock::format_lock(lock) == os::read_file(lock::path_beside(manifest)));
    CHECK(lock.manifest.hex() == manifest::read_manifest(manifest).fingerprint.hex());
  }
}

TEST_CASE("a lock is not trusted", "[lock]") {
  const std::string text = os::read_file(source_path("tests/formats/1/tf25.lock"));
  const auto problem = [&](const char* from, const char* to) {
    return message_of([&] { lock::parse_lock(parse_yaml(replace_all(text, from, to), "l")); });
  };
  CHECK(problem("format: 1", "format: 3") ==
        "l:2: format 3 is from a newer gpuenv; this one reads up to 2 [upgrade gpuenv]");
  CHECK(problem("file: wrapt-", "file: ../wrapt-").ends_with("'../wrapt-1.12.1.tar.gz' is not a plain name"));
  CHECK(problem("version: 1.12.1", "version: 1.13").ends_with("this is not the file of wrapt 1.13"));
  CHECK(problem("packages: [nccl]", "packages: [mpi]").ends_with("'mpi' is not among the locked packages"));
}
