#include "gpuenv/recipe/index.hpp"

#include <algorithm>

#include "testing.hpp"

using namespace gpuenv;
using namespace gpuenv::testing;

namespace {

recipe::RecipeIndex with_documents(const Strings& texts) {
  std::vector<Value> documents;
  for (const std::string& text : texts) documents.push_back(parse_yaml(text, "r"));
  recipe::RecipeIndex recipes = recipe::RecipeIndex::built_in();
  recipes.add_documents(std::move(documents));
  return recipes;
}

std::string mistake_in(const Strings& texts) {
  return message_of([&] { with_documents(texts); });
}

std::string component(const std::string& name, const std::string& facts) {
  return "{format: 4, kind: component, name: " + name + ", releases: [{version: 1, conda: x, " + facts + "}]}";
}

}  // namespace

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
    return mistake_in(
        {"{format: 4, kind: framework, name: x, module: x, verify: pass,\nreleases: [" + releases + "]}"});
  };
  CHECK(message("{version: 1, sas: 8.0}") == "r:2: unknown key 'sas' [did you mean 'sass'?]");
  CHECK(message("{version: 1, sass: 80}") == "r:2: '80' is not a compute capability, such as 8.6");
  CHECK(message("{version: 1},\n{version: 1.2}") == "r:3: this release overlaps 1");
}

TEST_CASE("each component comes after those that it uses", "[recipe]") {
  CHECK(recipe::RecipeIndex::built_in().component_names() == Strings{"cuda", "cudnn", "nccl"});
  for (const char* use : {"releases: [{version: 1, b: 1}]", "releases: [{version: 1, builds: {x: {b: 1}}}]",
                          "builds: {x: {b: 1}}, releases: [{version: 1, builds: {x: {}}}]"}) {
    CAPTURE(use);
    const std::string first = std::string("{format: 4, kind: component, name: a, defaults: {conda: a}, ") + use + "}";
    CHECK(with_documents({first, component("b", "nccl: 2")}).component_names() ==
          Strings{"cuda", "cudnn", "nccl", "b", "a"});
  }
  CHECK(with_documents({component("cudnn", "nccl: 2")}).component_names() == Strings{"cuda", "nccl", "cudnn"});
}

TEST_CASE("a circle of components is named without the components that only lead to it", "[recipe]") {
  CHECK(mistake_in({component("a", "b: 1"), component("b", "c: 1"), component("c", "b: 1")}) ==
        "r:1: components use each other in a circle: b uses c uses b");
  CHECK(mistake_in({component("a", "a: 1")}) == "r:1: components use each other in a circle: a uses a");
  CHECK(mistake_in({component("cuda", "nccl: 2")}) ==
        "r:1: components use each other in a circle: cuda uses nccl uses cuda");
}

TEST_CASE("frameworks and components share no name", "[recipe]") {
  const std::string framework =
      "{format: 4, kind: framework, name: x, module: x, verify: pass, releases: {version: 1}}";
  CHECK(mistake_in({framework, component("x", "cuda: 12")}) ==
        "r:1: the components are cuda, cudnn, nccl, x, and no framework has their names");
  CHECK(mistake_in({component("tf", "cuda: 12")}) ==
        "r:1: a component cannot be named 'tf', which is a name of the framework TensorFlow");
}

TEST_CASE("a table may list the archives of a team's component", "[recipe]") {
  const std::string table = "{format: 4, kind: tables, archives: {a: {version: 1.0, file: a.tgz}}}";
  CHECK(with_documents({table, component("a", "cuda: 12")}).archives().front().component == "a");
  CHECK(mistake_in({table}).starts_with("r:1: unknown key 'a'"));
}
