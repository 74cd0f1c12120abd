// Downloading, repair and collection are tested through the real binary, in tests/cli.
#include "gpuenv/store/store.hpp"

#include "testing.hpp"

using namespace gpuenv;
using namespace gpuenv::testing;

TEST_CASE("asking whether an entry is damaged leaves it in the store", "[store]") {
  const os::ScopedDirectory directory = temporary_directory();
  const store::Store store(directory.path() / "home");
  os::write_file(directory.path() / "a", "content");
  const Sha256 digest = store.add_tree(directory.path(), {"a"});
  CHECK_FALSE(store.is_damaged(digest));
  CHECK_FALSE(store.is_damaged(Sha256::of("absent")));

  const store::Entry entry = store.open(digest);
  os::write_file(entry.root / entry.members.front().path, "cut");
  CHECK(store.is_damaged(digest));
  CHECK(store.contains(digest));
}
