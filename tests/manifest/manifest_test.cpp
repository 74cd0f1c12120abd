#include "gpuenv/manifest/manifest.hpp"

#include "testing.hpp"

using namespace gpuenv;
using namespace gpuenv::testing;

namespace {

manifest::Manifest parse(const std::string& text) {
  return manifest::parse_manifest(parse_yaml(text, "m"), "m");
}

std::string problem(const std::string& text) {
  return message_of([&] { parse(text); });
}

}  // namespace

TEST_CASE("a target adds to what the manifest asks for", "[manifest]") {
  const auto manifest =
      parse("pip: a\nenv: {A: 1, B: 2}\ntargets:\n  z: {gpus: [A100, 7.0], pip: [b], env: {B: 3}}\n  ci: {gpus: none}");
  REQUIRE(manifest.targets.size() == 2);
  CHECK(manifest.targets[0].requirements.pip.size() == 2);
  CHECK(manifest.targets[0].requirements.env == TextMap{{"A", "1"}, {"B", "3"}});
  CHECK(manifest.targets[0].host.gpus.at(1).str() == "GPU of capability 7.0");
  CHECK(manifest.targets[1].requirements.pip.size() == 1);
  CHECK(manifest.targets[1].host.cpu_only);
}

TEST_CASE("mistakes are named with their line", "[manifest]") {
  CHECK(problem("name: a\npyhton: 3.8") == "m:2: unknown key 'pyhton' [did you mean 'python'?]");
  CHECK(problem("framework: tensorflw 2.5") == "m:1: unknown framework 'tensorflw' [did you mean 'tensorflow'?]");
  CHECK(problem("cuda: 11,2") == "m:1: '11,2' is not a version or range [did you mean '11.2'?]");
  CHECK(problem("python: '>3.9,<3.8'") == "m:1: no version can satisfy '>3.9,<3.8'");
  CHECK(problem("python: [3.8]") == "m:1: expected a single value for 'python', found a list");
  CHECK(problem("pip:\n- a\n- numpy=1.19") ==
        "m:3: 'numpy=1.19' is not a Python requirement [did you mean 'numpy==1.19'?]");
  CHECK(problem("pip: [{name: a, source: corp}]") == "m:1: unknown source 'corp' [declare it under 'sources:']");
  CHECK(problem("conda: [conda-froge::a]") == "m:1: unknown source 'conda-froge' [did you mean 'conda-forge'?]");
  CHECK(problem("targets:\n  a: {platform: linux64}") == "m:2: unknown platform 'linux64' [did you mean 'linux-64'?]");
  CHECK(problem("env: {A B: 1}") == "m:1: 'A B' is not a variable's name [use letters, digits and '_']");
  CHECK(problem("exclude-newer: 2024-02-30") == "m:1: '2024-02-30' is not a date, such as 2024-05-31");
  CHECK(problem("pip: [six>=1,<2]").ends_with("[in a [...] list, an item that holds a comma needs quotes]"));
  CHECK(problem("pip:\n  six: 1.16").starts_with("m:1: 'pip' takes a list of requirements"));
  CHECK(problem("name: ../x").starts_with("m:1: '../x' is not a valid name"));
  CHECK(problem("cuda: {file: cuda.run}").starts_with("m:1: only cudnn and nccl can come from a file"));
}

TEST_CASE("the fingerprint follows meaning, not spelling", "[manifest]") {
  const auto fingerprint = [](const std::string& text) { return parse(text).fingerprint.hex(); };
  const std::string plain = fingerprint("framework: tensorflow 2.5\npip: [a_b, 'c>1,<3']\nsources: {corp: /here}");
  CHECK(
      plain ==
      fingerprint(
          "# ours\r\npip:\r\n- c <3, >1\r\n- A.B\r\nconda:\r\nframework: TensorFlow 2.5.*\r\nsources: {corp: /there}"));
  CHECK(plain != fingerprint("framework: tensorflow==2.5\npip: [a_b, 'c>1,<3']"));
  CHECK(plain != fingerprint("framework: tensorflow 2.5\npip: ['a_b[x]', 'c>1,<3']"));
  CHECK(fingerprint("targets: {a: , b: }") != fingerprint("targets: {b: , a: }"));
}

TEST_CASE("the standard sources and the mirrors come from their table", "[manifest]") {
  CHECK(manifest::standard_sources().front() == "pypi");
  CHECK_FALSE(manifest::built_in_urls().contains("pypi"));
  const manifest::MirrorPreset& tuna = manifest::mirror_presets().at("tuna");
  CHECK(tuna.sources.at("pypi") == tuna.url + "/pypi/web/simple");
  CHECK(manifest::is_framework_index(manifest::built_in_urls().at("pytorch") + "/cu118"));
  CHECK(manifest::is_framework_index(tuna.url + "/pytorch-wheels"));
  CHECK_FALSE(manifest::is_framework_index(manifest::built_in_urls().at("nvidia")));
  CHECK_FALSE(manifest::is_framework_index(tuna.sources.at("pypi")));
}
