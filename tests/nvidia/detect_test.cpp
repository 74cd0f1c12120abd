#include "gpuenv/nvidia/detect.hpp"

#include "testing.hpp"

using namespace gpuenv;

TEST_CASE("a machine without a GPU does not ask for CPU builds", "[nvidia]") {
  const nvidia::HostFacts facts{
      .platform = Platform::linux_aarch64, .driver = NumericVersion::parse("550"), .wsl = true};
  const nvidia::TargetHost target = facts.as_target();
  CHECK_FALSE(target.cpu_only);
  CHECK(target.platform == Platform::linux_aarch64);
  CHECK(target.driver == facts.driver);
  CHECK(target.wsl);
}
