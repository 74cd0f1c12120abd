#include <random>

#include "properties.hpp"
#include "testing.hpp"

using namespace gpuenv;
using namespace gpuenv::testing;

namespace {

std::string mutated(const Strings& examples, std::mt19937& random) {
  std::string text = examples[random() % examples.size()];
  for (unsigned edits = random() % 4; edits > 0 && !text.empty(); --edits) {
    const std::string& other = examples[random() % examples.size()];
    const std::string piece = other.substr(random() % other.size(), random() % 6 + 1);
    const std::size_t at = random() % text.size();
    const unsigned kind = random() % 4;
    if (kind == 0) text[at] = static_cast<char>(random());
    if (kind == 1) text.erase(at, piece.size());
    if (kind == 2) text.insert(at, piece);
    if (kind == 3) text.replace(at, piece.size(), piece);
  }
  return text;
}

}  // namespace

TEST_CASE("each parser keeps its properties on mutated examples", "[properties]") {
  for (const Property& property : properties()) {
    const unsigned seeds = property.name == "bzip2" ? 1000 : 10'000;
    unsigned taken = 0;
    for (unsigned seed = 0; seed < seeds; ++seed) {
      std::mt19937 random(seed);
      const std::string input = mutated(property.examples, random);
      CAPTURE(property.name, seed, input);
      REQUIRE_NOTHROW(taken += property.check(input) ? 1 : 0);
    }
    CAPTURE(property.name);
    CHECK(taken > seeds / 4);
    CHECK(taken < seeds);
  }
}

TEST_CASE("and on what the fuzzer has found", "[properties]") {
  const std::vector<std::pair<std::string, std::string>> found{
      {"index-pages", "<a href='a-1.0-1%1B-py3-none-any.whl'>"},
      {"specifiers", "^\\66666666666666666666$"},
      {"specifiers", "^(1*)*(1*)*2$\n1111111111111111.1111111111111111"},
      {"markers", "a=== =1"},
      {"specifiers", "\xE1\x9A \x80 0"},
  };
  for (const Property& property : properties()) {
    for (const auto& entry : found) {
      CAPTURE(entry.second);
      if (entry.first == property.name) CHECK_NOTHROW(property.check(entry.second));
    }
  }
}
