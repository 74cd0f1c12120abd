#include "gpuenv/recipe/index.hpp"

#include <algorithm>

#include "testing.hpp"

using namespace gpuenv;
using namespace gpuenv::testing;

TEST_CASE("GPUs are known by the names that people type", "[recipe]") {
  const recipe::RecipeIndex recipes = recipe::RecipeIndex::built_in();
  const TextMap expected{{"3090", "8.6"},
                         {"rtx3090", "8.6"},
                         {"NVIDIA A100-SXM4-80GB", "8.0"},
                         {"A10", "8.6"},
                         {"1080Ti", "6.1"},
                         {"Tesla V100-PCIE-16GB", "7.0"},
                         {"RTX 4000 Ada", "8.9"},
                         {"Quadro RTX 4000", "7.5"},
                         {"RTX PRO 6000", "12.0"},
                         {"RTX 6000 Blackwell", "12.0"},
                         {"RTX 8000 Ada", ""},
                         {"RTX 6000", "7.5"},
                         {"RTX 5090D", "12.0"},
                         {"8xA100", "8.0"},
                         {"GRID A100D-40C", "8.0"},
                         {"Orin Nano", "8.7"},
                         {"Quadro K2000", "3.0"},
                         {"sm86", "8.6"},
                         {"sm_90a", "9.0"},
                         {"sm_90", "9.0"},
                         {"12.0", "12.0"},
                         {"TITAN", ""},
                         {"Voodoo 3", ""}};
  for (const auto& [typed, capability] : expected) {
    CAPTURE(typed);
    const nvidia::Gpu gpu = recipes.identify_gpu(typed);
    CHECK((gpu.capability ? gpu.capability->str() : "") == capability);
  }
}

TEST_CASE("a release needs its family's driver, and its PTX the toolkit's own", "[recipe]") {
  const recipe::RecipeIndex recipes = recipe::RecipeIndex::built_in();
  const recipe::Recipe& tensorflow = *recipes.framework("Tensorflow_GPU");
  const auto release = std::find_if(tensorflow.releases.begin(), tensorflow.releases.end(), [](const auto& each) {
    return each.series == NumericVersion::of(2, 5) && !each.cpu;
  });
  REQUIRE(release != tensorflow.releases.end());
  const nvidia::Needs needs = recipes.needs(tensorflow, *release, Platform::linux_64);
  CHECK(needs.driver.value().str() == "450.80.02");
  CHECK(needs.code.at(0).ptx_driver.value().str() == "460.27.03");
  CHECK(recipes.driver_floor(NumericVersion::of(11, 2), Platform::win_64).value().str() == "452.39");
  CHECK(recipes.driver_floor(NumericVersion::of(10, 2), Platform::linux_64).value().str() == "440.33");
}

TEST_CASE("a team's recipe is checked like a manifest", "[recipe]") {
  const auto message = [](const std::string& releases) {
    return message_of([&] {
      recipe::read_recipe(parse_yaml("kind: framework\nname: x\nmodule: x\nverify: pass\nreleases:\n" + releases, "r"));
    });
  };
  CHECK(message("- {version: 1, sas: 8.0}") == "r:6: unknown key 'sas' [did you mean 'sass'?]");
  CHECK(message("- {version: 1, sass: 80}") == "r:6: '80' is not a compute capability, such as 8.6");
  CHECK(message("- version: 1\n- version: 1.2") == "r:7: this release overlaps 1");
}
