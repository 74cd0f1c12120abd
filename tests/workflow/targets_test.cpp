#include "gpuenv/workflow/targets.hpp"

#include "testing.hpp"

using namespace gpuenv;
using namespace gpuenv::testing;

namespace {

lock::Lockfile team_lock() {
  return {.targets = {{"windows", {Platform::win_64}},
                      {"new", {}, {.driver = NumericVersion::parse("525"), .code = {{"lib", {{8, 0}}}}}},
                      {"old", {}, {.driver = NumericVersion::parse("450"), .code = {{"lib", {{7, 0}, {8, 0}}}}}},
                      {"ci", {.cpu_only = true}}}};
}

nvidia::TargetHost host(const char* driver, int major) {
  return {.driver = NumericVersion::parse(driver), .gpus = {{"card", nvidia::Capability{major, 0}}}};
}

}  // namespace

TEST_CASE("the first target that fits is taken", "[workflow]") {
  const lock::Lockfile lock = team_lock();
  CHECK(workflow::select_target(lock, "", host("550", 8)).name == "new");
  CHECK(workflow::select_target(lock, "", host("470", 8)).name == "old");
  CHECK(workflow::select_target(lock, "ci", host("550", 8)).name == "ci");
}

TEST_CASE("a GPU that nothing fits does not get the CPU build", "[workflow]") {
  const Error error = thrown_by([] { workflow::select_target(team_lock(), "", host("470", 6)); });
  CHECK(error.failure() == Failure::no_solution);
  CHECK(error.details() == Strings{"target 'windows' is for win-64", "target 'new' needs driver 525 or newer, not 470",
                                   "target 'old': lib has no code for the card (6.0), which is too old"});
  CHECK(error.hints().at(0).ends_with("this-host: {platform: linux-64, driver: 470, gpus: [\"6.0\"]}"));
}

TEST_CASE("a host without a GPU must choose only when there is a choice", "[workflow]") {
  lock::Lockfile lock = team_lock();
  CHECK(thrown_by([&] { workflow::select_target(lock, "", {}); }).failure() == Failure::input);
  lock.targets.pop_back();
  CHECK(workflow::select_target(lock, "", {}).name == "new");
}
