// The resolver on small universes in memory, with the built-in recipes.
#include <algorithm>

#include "testing.hpp"
#include "universe.hpp"

using namespace gpuenv;
using namespace gpuenv::testing;

namespace {

std::string python_of(const lock::Lockfile& lockfile) {
  return lock::find_package(lockfile.targets.front().packages, lock::Ecosystem::conda, "python")->version;
}

}  // namespace

TEST_CASE("the newest versions that fit together are chosen", "[resolve]") {
  Universe universe;
  universe.wheel("app 1.0", {"lib<2"}).wheel("app 2.0", {"lib>=3"}).wheel("lib 1.0").wheel("lib 2.0");
  CHECK(universe.solve("pip: [app]") == "app 1.0, lib 1.0");
}

TEST_CASE("a conflict reads from the manifest down to what rules it out", "[resolve]") {
  Universe universe;
  universe.wheel("app 1.0", {"lib<2"}).wheel("lib 1.0").wheel("lib 2.0");
  CHECK(universe.solve("pip:\n- app\n- lib>=2") ==
        "gpuenv.yaml:2 asks for app\n"
        "gpuenv.yaml:3 asks for lib>=2\n"
        "app 1.0 needs lib<2");
}

TEST_CASE("the search goes back through hundreds of releases, in either ecosystem", "[resolve]") {
  Universe universe;
  universe.wheel("url 1.0").wheel("url 2.0").conda("url 1.0").conda("url 2.0");
  for (int minor = 1; minor <= 300; ++minor) {
    const std::string version = "1." + std::to_string(minor);
    const Strings same_base{"base >=" + version + ",<1." + std::to_string(minor + 1)};
    const Strings url{minor > 70 ? "url >=2" : "url >=1"};
    universe.wheel("top " + version, same_base).wheel("base " + version, url);
    universe.conda("top " + version, same_base).conda("base " + version, url);
  }
  CHECK(universe.solve("pip: [top, url<2]") == "base 1.70, top 1.70, url 1.0");
  CHECK(universe.solve("conda: [top, url<2]") == "conda::base 1.70, conda::top 1.70, conda::url 1.0");
  CHECK(universe.solve("pip: [top>1.70, url<2]") ==
        "gpuenv.yaml:1 asks for top>1.70\n"
        "gpuenv.yaml:1 asks for url<2\n"
        "top 1.71 needs base>=1.71,<1.72\n"
        "top 1.72 needs base>=1.72,<1.73\n"
        "and likewise for other versions of top\n"
        "base 1.71 to 1.300 needs url>=2");
}

TEST_CASE("a locked version stays until it no longer fits", "[resolve]") {
  Universe universe;
  universe.wheel("a 1.0").wheel("b 1.0");
  const lock::Lockfile previous = universe.lock("pip: [a, b]");
  universe.wheel("a 2.0").wheel("b 2.0");
  CHECK(universe.solve("pip: [a, b>=2]", &previous) == "a 1.0, b 2.0");
}

TEST_CASE("yanked releases and pre-releases come last, and exclude-newer hides later ones", "[resolve]") {
  Universe universe;
  universe.wheel("a 1.0", {}, {.uploaded = "2020-01-01"}).wheel("a 2.0", {}, {.uploaded = "2022-01-01"});
  universe.wheel("a 3.0", {}, {.uploaded = "2023-01-01", .yanked = true})
      .wheel("a 4.0rc1", {}, {.uploaded = "2024-01-01"});
  CHECK(universe.solve("pip: [a]") == "a 2.0");
  CHECK(universe.solve("pip: [a]\nexclude-newer: 2021-01-01") == "a 1.0");
  CHECK(universe.warnings.empty());
  CHECK(universe.solve("pip: [a==3.0]") == "a 3.0");
  CHECK(universe.warnings == Strings{"a-3.0-py3-none-any.whl was yanked from pypi"});
  CHECK(universe.solve("pip: [a]\nconstraints: [a==3.0]") == "a 3.0");
}

TEST_CASE("an extra's requirements are locked among those of its package", "[resolve]") {
  Universe universe;
  universe.wheel("app 1.0", {"base", "fast; extra == 'speed'", "unused; extra == 'docs'"});
  universe.wheel("base 1.0").wheel("fast 1.0");
  const lock::Lockfile lockfile = universe.lock("pip: ['app[speed]']");
  const auto& packages = lockfile.targets.front().packages;
  CHECK(lock::find_package(packages, lock::Ecosystem::pypi, "app")->depends == Strings{"base", "fast"});
  CHECK_FALSE(contains(universe.pages_read, "pypi/unused"));
}

TEST_CASE("an extra keeps its requirements when they rule out the newest release", "[resolve]") {
  Universe universe;
  universe.wheel("app 1.0", {"bindings==1.0; extra == 'gpu'"}).wheel("app 2.0", {"bindings==2.0; extra == 'gpu'"});
  universe.wheel("app 0.5");  // With only one release left, the package would be decided before its extra.
  universe.wheel("bindings 1.0").wheel("bindings 2.0", {"absent"});
  CHECK(universe.solve("pip: ['app[gpu]']") == "app 1.0, bindings 1.0");
}

TEST_CASE("what conda installs is not installed again from an index", "[resolve]") {
  Universe universe;
  universe.conda("numpy 1.19.5", {"python"})
      .wheel("numpy 1.26.4")
      .wheel("app 1.0", {"numpy"})
      .wheel("app 2.0", {"numpy>=1.20"});
  CHECK(universe.solve("conda: [numpy]\npip: [app]") == "conda::numpy 1.19.5, app 1.0");
}

TEST_CASE("Python moves to where there is a wheel before a source is built", "[resolve]") {
  Universe universe;
  universe.wheel("old 1.0", {}, {.tag = "cp38-cp38-manylinux1_x86_64"}).sdist("old 1.0", {}, {"setuptools"});
  universe.wheel("setuptools 70.0");
  CHECK(python_of(universe.lock("pip: [old]")) == "3.8.20");

  const lock::Lockfile built = universe.lock("python: 3.9\npip: [old]");
  const lock::Package& old = *lock::find_package(built.targets.front().packages, lock::Ecosystem::pypi, "old");
  CHECK(old.kind() == lock::Kind::sdist);
  REQUIRE(old.build.with.size() == 1);
  CHECK(old.build.with.front().name == "setuptools");
}

TEST_CASE("a private package's dependencies come from its own index if they are there", "[resolve]") {
  Universe universe;
  universe.wheel("ours 1.0", {"helper", "six"}, {.index = "team"}).wheel("helper 1.0", {}, {.index = "team"});
  universe.wheel("helper 99.0").wheel("six 1.16");
  CHECK(universe.solve("sources: {team: /srv/index}\npip: [{name: ours, source: team}]") ==
        "helper 1.0, ours 1.0, six 1.16");
}

TEST_CASE("builds that have one file name on two platforms keep their own hashes", "[resolve]") {
  Universe universe;
  const lock::Lockfile lockfile = universe.lock("targets: {a: {platform: linux-64}, b: {platform: linux-aarch64}}");
  CHECK(lockfile.targets.at(0).packages.back().file == lockfile.targets.at(1).packages.back().file);
  CHECK(lockfile.targets.at(0).packages.back().sha256 != lockfile.targets.at(1).packages.back().sha256);
  CHECK(universe.warnings.empty());
}

TEST_CASE("the worked example of dependency_provider.hpp", "[resolve]") {
  Universe universe;
  universe.conda("cudatoolkit 11.2.2").conda("cudatoolkit 11.8.0");
  universe.conda("cudnn 8.1.0.77").conda("cudnn 8.9.7.29");
  universe.wheel("tensorflow 2.5.3", {"numpy~=1.19.2"}).wheel("numpy 1.19.5").wheel("numpy 1.26.4");
  universe.wheel("pandas 1.4.4", {"numpy>=1.18.5"});
  for (int patch = 0; patch < 8; ++patch) universe.wheel("pandas 2.0." + std::to_string(patch), {"numpy>=1.20.3"});

  CHECK(universe.solve("framework: tensorflow 2.5\npip: [pandas]\ntargets: {lab: {driver: 535, gpus: [H100]}}") ==
        "conda::cudatoolkit 11.8.0, conda::cudnn 8.9.7.29, numpy 1.19.5, pandas 1.4.4, "
        "tensorflow 2.5.3");
  REQUIRE(universe.warnings.size() == 1);
  CHECK(contains(universe.warnings.front(), "TensorFlow 2.5 reaches the H100 (9.0) only through PTX"));
  // The first attempt ends before any page is read, and each of the other two reads the page of pandas.
  CHECK(std::ranges::count(universe.pages_read, "pypi/pandas") == 2);
}
