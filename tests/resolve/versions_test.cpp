// Which of the versions that fit is taken: `as-of`, `constraints`, the choice of Python, and wheels before compiling.
#include <algorithm>

#include "testing.hpp"
#include "universe.hpp"

using namespace gpuenv;
using namespace gpuenv::testing;

namespace {

constexpr const char* for_38 = "cp38-cp38-manylinux1_x86_64";
constexpr const char* for_39 = "cp39-cp39-manylinux1_x86_64";

const lock::Package& locked(const lock::Lockfile& lockfile, const std::string& name) {
  const auto& packages = lockfile.targets.front().packages;
  const auto found = std::ranges::find(packages, name, &lock::Package::name);
  REQUIRE(found != packages.end());
  return *found;
}

/// Offers the releases 20.0 to 23.0, each on 1 June of its year.
void add_yearly(Universe& universe, const std::string& name, const Strings& requirements = {}) {
  for (const std::string year : {"20", "21", "22", "23"}) {
    universe.wheel(join({name, year + ".0"}, " "), requirements, {.uploaded = "20" + year + "-06-01T12:00:00Z"});
  }
}

}  // namespace

TEST_CASE("as-of takes the newest release up to its day, and else the earliest after it", "[resolve]") {
  Universe universe;
  add_yearly(universe, "a");
  add_yearly(universe, "b");
  CHECK(universe.solve("pip: [a]\nas-of: 2021-06-01") == "a 21.0");
  CHECK(universe.solve("pip: [a]\nas-of: 2021-05-31") == "a 20.0");
  CHECK(universe.solve("pip: [a]\nas-of: 2015-01-01") == "a 20.0");
  CHECK(universe.solve("pip: [a>=22, b]\nas-of: 2020-12-31") == "a 22.0, b 20.0");
  CHECK(universe.warnings.empty());
}

TEST_CASE("as-of covers conda, except for certificates", "[resolve]") {
  Universe universe;
  for (const std::string name : {"ffmpeg", "ca-certificates"}) {
    universe.conda(name + " 4.0", {}, "linux-64", "2020-06-01").conda(name + " 6.0", {}, "linux-64", "2023-06-01");
  }
  CHECK(universe.solve("conda: [ffmpeg, ca-certificates]\nas-of: 2021-01-01") ==
        "conda::ca-certificates 6.0, conda::ffmpeg 4.0");
}

TEST_CASE("as-of covers build dependencies, unless a package has a day of its own", "[resolve]") {
  Universe universe;
  add_yearly(universe, "backend");
  universe.sdist("old 1.0", {}, {"backend"}, {.uploaded = "2021-07-01"});
  const auto backend = [&](const std::string& more) {
    return locked(universe.lock("pip: [old]\n" + more), "old").build.with.at(0).version;
  };
  CHECK(backend("") == "23.0");
  CHECK(backend("as-of: 2022-12-31") == "22.0");
  CHECK(backend("as-of: 2020-12-31") == "21.0");
  CHECK(backend("build: {old: {as-of: 2020-12-31}}") == "20.0");
}

TEST_CASE("as-of: pins is the day of the newest exact pin", "[resolve]") {
  Universe universe;
  for (const char* name : {"a", "b", "c"}) add_yearly(universe, name);
  CHECK(universe.solve("pip: [a==20.0, b==22.0, c]\nas-of: pins") == "a 20.0, b 22.0, c 22.0");
  CHECK(universe.warnings.empty());
  CHECK(universe.solve("pip: [a<21, c]\nas-of: pins") == "a 20.0, c 23.0");
  CHECK(contains(universe.warnings.at(0), "nothing is pinned exactly"));
}

TEST_CASE("a source without dates is named", "[resolve]") {
  Universe universe;
  universe.wheel("a 1.0").wheel("a 2.0");
  CHECK(universe.solve("pip: [a]\nas-of: 2021-01-01") == "a 2.0");
  CHECK(universe.warnings == Strings{"the source 'pypi' gives no dates, so 'as-of' has no effect on a"});
}

TEST_CASE("as-of takes a Python that was a year old", "[resolve]") {
  Universe universe;
  CHECK(locked(universe.lock("as-of: 2021-06-01"), "python").version == "3.8.20");
  CHECK(locked(universe.lock("as-of: 2021-12-01"), "python").version == "3.9.20");
  CHECK(locked(universe.lock("as-of: 2016-01-01"), "python").version == "3.8.20");
}

TEST_CASE("a conflict over exclude-newer gives the first date that has the package", "[resolve]") {
  Universe universe;
  universe.conda("late 1.0", {}, "linux-64", "2020-04-24");
  try {
    universe.lock("conda: [late]\nexclude-newer: 2020-04-10");
    FAIL("it was solved");
  } catch (const Error& error) {
    CHECK(contains(join(error.hints(), "\n"), "from 2020-04-24 on; 'as-of' in place of 'exclude-newer'"));
  }
}

TEST_CASE("a constraint bounds a package of either ecosystem, and installs none", "[resolve]") {
  Universe universe;
  universe.wheel("app 1.0", {"lib"}).wheel("lib 1.0").wheel("lib 2.0").wheel("unused 1.0");
  CHECK(universe.solve("pip: [app]\nconstraints: [lib<2, unused<2]") == "app 1.0, lib 1.0");
  universe.conda("numpy 1.26.4", {"python"}).conda("numpy 2.0.0", {"python"}).conda("plots 1.0", {"numpy"});
  CHECK(universe.solve("conda: [plots]\nconstraints: [numpy<2]") == "conda::numpy 1.26.4, conda::plots 1.0");
}

TEST_CASE("a pin that the index can meet does not depend on conda's copy", "[resolve]") {
  Universe universe;
  universe.conda("pip 25.0", {"python", "setuptools"}).conda("setuptools 75.0", {"python"}).wheel("setuptools 40.6.3");
  const lock::Lockfile lockfile = universe.lock("pip: [setuptools==40.6.3]");
  CHECK(locked(lockfile, "setuptools").version == "40.6.3");
  CHECK(locked(lockfile, "pip").version == "25.0");
}

TEST_CASE("Python is lowered before a requested package is walked back", "[resolve]") {
  Universe universe;
  universe.wheel("engine 1.0", {}, {.tag = for_38}).wheel("app 0.0.1", {}, {.uploaded = "2020-01-01"});
  universe.wheel("app 1.0", {"engine"}, {.uploaded = "2024-01-01"});
  CHECK(universe.solve("pip: [app]") == "app 1.0, engine 1.0");
  CHECK(universe.warnings.empty());

  CHECK(universe.solve("pip: [app]\npython: 3.9") == "app 0.0.1");
  REQUIRE(universe.warnings.size() == 1);
  CHECK(contains(universe.warnings.front(), "app 0.0.1 is much older than 1.0"));
  CHECK(contains(universe.warnings.front(), "app 1.0 needs engine"));
}

TEST_CASE("a release with a wheel goes before a newer one that must be compiled", "[resolve]") {
  Universe universe;
  universe.wheel("vision 1.0", {}, {.tag = for_38}).wheel("vision 2.0", {}, {.tag = for_39});
  universe.sdist("vision 2.0", {}, {});
  CHECK(universe.solve("python: 3.8\npip: [vision]") == "vision 1.0");
  CHECK(universe.warnings.empty());
  CHECK(universe.solve("python: 3.8\npip: [vision>=2]") == "vision 2.0");
  CHECK(universe.warnings == Strings{"vision 2.0 will be compiled, since it has no wheel for Python 3.8 on linux-64"});
}

TEST_CASE("Python is one on which torch.compile works", "[resolve]") {
  Universe universe;
  universe.conda("python 3.11.9").conda("python 3.12.7");
  universe.wheel("torch 2.3.1+cpu", {}, {.index = "pytorch/cpu"});
  const std::string manifest = "framework: pytorch 2.3\ntargets: {ci: {gpus: none}}\n";
  CHECK(locked(universe.lock(manifest), "python").version == "3.11.9");
  CHECK(universe.warnings.empty());
  CHECK(locked(universe.lock(manifest + "python: 3.12"), "python").version == "3.12.7");
  CHECK(contains(universe.warnings.at(0), "torch.compile does not work on Python 3.12"));
}

TEST_CASE("two pins that clash are named alone, with the one to loosen", "[resolve]") {
  Universe universe;
  universe.conda("python 2.7.18").wheel("other 1.0").wheel("lib 1.13").wheel("lib 1.16");
  for (const char* tag : {for_38, for_39}) universe.wheel("app 1.0", {"lib>=1.16"}, {.tag = tag});
  try {
    universe.lock("pip:\n- app==1.0\n- other\n- lib==1.13");
    FAIL("it was solved");
  } catch (const Error& error) {
    CHECK(error.details() ==
          Strings{"gpuenv.yaml:2 asks for app==1.0", "gpuenv.yaml:4 asks for lib==1.13", "app 1.0 needs lib>=1.16"});
    CHECK(contains(join(error.hints(), "\n"), "loosen gpuenv.yaml:4 to allow lib>=1.16"));
  }
}
