// These tests cover what recipes/internal/builds.yaml decides.
#include "gpuenv/build/keys.hpp"
#include "gpuenv/build/source.hpp"
#include "testing.hpp"

using namespace gpuenv;
using namespace gpuenv::testing;

namespace {

lock::Package package(const std::string& name, lock::Origin origin) {
  return {.name = name, .origin = std::move(origin), .sha256 = Sha256::of(name)};
}

}  // namespace

TEST_CASE("a build key covers the packages that the code is compiled against, and no others", "[build]") {
  lock::Package extension = package("extension", lock::IndexOrigin{});
  extension.build.inside = {"ninja"};
  lock::Target target;
  for (const char* name : {"python", "gxx", "sysroot_linux-64", "numpy", "ninja", "ffmpeg"}) {
    target.packages.push_back(package(name, lock::CondaOrigin{}));
  }
  for (const char* name : {"gxx", "ninja", "numpy", "pandas"}) {
    target.packages.push_back(package(name, lock::IndexOrigin{}));
  }

  // Wheels in users' stores are found by this very text.
  std::string text = build::build_key(extension, target.packages).hex();
  for (const char* name : {"gxx", "sysroot_linux-64", "ninja", "numpy"}) text += " " + Sha256::of(name).hex();
  CHECK(build::build_key(extension, target).hex() == Sha256::of(text).hex());
}

TEST_CASE("a source implies the requirements of its backend and of the helpers that it imports", "[build]") {
  const auto read = [](const std::string& setup_py, const std::string& backend) {
    const os::ScopedDirectory directory = temporary_directory();
    os::write_file(directory.path() / "setup.py", setup_py);
    os::write_file(directory.path() / "pyproject.toml", "build-system.build-backend = '" + backend + "'");
    const build::Source source = build::read_source(directory.path());
    return join(source.implied_requirements, " ") + (source.imports_framework ? ", inside" : "");
  };
  CHECK(read("", "hatchling.build").empty());
  CHECK(read("import torch", "setuptools.build_meta") == "wheel");
  CHECK(read("from torch.utils import cpp_extension", "setuptools.build_meta") == "torch ninja wheel, inside");
  CHECK(read("import paddle.utils.cpp_extension", "setuptools.build_meta") == "wheel, inside");
  CHECK(read("import torch.utils.cpp_extension", "scikit_build_core.build") == "cmake ninja, inside");
}
