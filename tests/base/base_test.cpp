#include "gpuenv/base/numeric_version.hpp"
#include "gpuenv/base/sha256.hpp"
#include "testing.hpp"

using namespace gpuenv;
using namespace gpuenv::testing;
using namespace std::string_literals;

TEST_CASE("a near miss gets a suggestion, and a far one does not", "[base]") {
  CHECK(did_you_mean("pyhton", {"pip", "python"}) == "did you mean 'python'?");
  CHECK(did_you_mean("CUDA", {"cudnn", "cuda"}) == "did you mean 'cuda'?");
  CHECK(did_you_mean("caffe", {"tensorflow"}).empty());
}

TEST_CASE("text decodes the same however it was saved", "[base]") {
  CHECK(decode_text("\xEF\xBB\xBFx\r\ny\r") == "x\ny\n");
  CHECK(decode_text("\xFF\xFEx\0\xE9\0\x3D\xD8\x00\xDE"s) == "x\u00E9\U0001F600");
  CHECK(decode_text("\xFE\xFF\0x"s) == "x");
}

TEST_CASE("text that is short, damaged or in another encoding still decodes", "[base]") {
  for (const char* text : {"", "x", "xy", "xyz", "caf\xE9 \xFF"}) CHECK(decode_text(text) == text);
  for (const char* mark : {"\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"}) CHECK(decode_text(mark).empty());
  CHECK(decode_text("\xFF\xFEx\0\n"s) == "x");
  CHECK(decode_text("\xFF\xFEx\0\0\0y\0"s) == "x\0y"s);
  CHECK(decode_text("\xFF\xFEx\0\x00\xDEy\0\x3D\xD8"s) == "x\uFFFDy\uFFFD");
  CHECK(decode_text("x\0y\0\r\0\n\0"s) == "xy\n");
}

TEST_CASE("JSON strings are escaped, and are always valid UTF-8", "[base]") {
  CHECK(to_json("\"\\/\b\f\n\r\t\0\x1F\x7F"s) == R"("\"\\/\b\f\n\r\t\u0000\u001f)"
                                                 "\x7F\"\n");
  CHECK(to_json("\u00E9\u20AC\U0001F600") == "\"\u00E9\u20AC\U0001F600\"\n");
  CHECK(to_json("\x80x\xE2\x82x\xED\xA0\x80x\xF0\x9F\x98") == "\"\uFFFDx\uFFFDx\uFFFD\uFFFD\uFFFDx\uFFFD\"\n");
}

TEST_CASE("globs match whole texts", "[base]") {
  CHECK(glob_matches("*_cp*", "h1_cpython"));
  CHECK_FALSE(glob_matches("ab*ba", "aba"));
  CHECK_FALSE(glob_matches("cuda*", "nocuda"));
}

TEST_CASE("SHA-256 has both spellings", "[base]") {
  CHECK(Sha256::of("abc").hex() == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  CHECK(Sha256::of("abc").base64() == "ungWv48Bz-pBQUDeXa4iI7ADYaOWF3qctBD_YfIAFa0");
  CHECK_FALSE(Sha256::parse(std::string(62, 'a') + "/."));
}

TEST_CASE("dotted versions compare as numbers and keep their spelling", "[base]") {
  CHECK(parsed<NumericVersion>("2.9") < parsed<NumericVersion>("2.17"));
  CHECK(parsed<NumericVersion>("470.57.02").str() == "470.57.02");
  CHECK(parsed<NumericVersion>("11.2.2").is_in(parsed<NumericVersion>("11.2")));
  CHECK_FALSE(parsed<NumericVersion>("11.20").is_in(parsed<NumericVersion>("11.2")));
}

TEST_CASE("YAML scalars are text", "[base]") {
  CHECK(parse_yaml("python: 3.10", "f")["python"].text() == "3.10");
}

TEST_CASE("broken YAML is reported by cause and line", "[base]") {
  const auto message = [](const std::string& text) { return message_of([&] { parse_yaml(text, "f"); }); };
  CHECK(message("a: 1\nb: 2\na: 3\n") == "f:3: 'a' is given twice; the first is on line 1");
  CHECK(message("a:\n\tb: 1\n") == "f:2: not valid YAML: this line is indented with a tab; YAML needs spaces");
  CHECK(message("a: 1\nb:2\nc: 3\n") == "f:2: not valid YAML: a space is missing after the colon");
  CHECK(message("a: 1\nb:2\n") == "f:2: not valid YAML: a space is missing after the colon");
  CHECK(message("a: 1\nb\uFF1A2\n") ==
        "f:2: not valid YAML: this line has a full-width colon; YAML needs ':' and a space");
  CHECK(message("a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> x\n") ==
        "f:2: not valid YAML: this is a merge-conflict marker");
  CHECK(message("a: [1, 2\nb: 3\nc: 4\n") == "f:1: not valid YAML: the '[' on this line is never closed");
  CHECK(message("python: >=3.8\n") == "f:1: not valid YAML: a value that starts with '>' needs quotes");
  CHECK(message("pip: [a[b]]\n") == "f:1: not valid YAML: an item with brackets needs quotes");
  CHECK(message("pip:\n  - a\n  -b\n") == "f:3: not valid YAML: a space is missing after the dash");
  CHECK(message("```yaml\na: 1\n```\n") == "f:1: not valid YAML: this is a Markdown fence");
  CHECK(message("a:\u00A01\nb: 2\n") == "f:1: not valid YAML: the space after the colon is a no-break space");
  CHECK(message("a: &x [*x]\n") == "f:1: the document is nested more than 64 levels deep");
}

TEST_CASE("written YAML quotes what other readers would not take for text", "[base]") {
  const Strings texts{"3.10", "1.19.5", "no", "1e3", "2024-01-02", "a b", "x: y", "line\nbreak", "", "0x1F"};
  const std::string yaml = to_yaml(Value::map().set("k", texts));
  CHECK(yaml == R"(k: ["3.10", 1.19.5, "no", "1e3", "2024-01-02", "a b", "x: y", "line\nbreak", "", "0x1F"])"
                "\n");
  CHECK(parse_yaml(yaml, "f")["k"].texts() == texts);
}

TEST_CASE("a stray comma is not an endless row of empty YAML documents", "[base]") {
  CHECK(contains(thrown_by([] { parse_yaml(",\n", "test"); }).what(), "not valid YAML"));
  CHECK(parse_yaml("---\n---\na: &x [1]\nb: *x\n---\n", "test")["b"].texts() == Strings{"1"});
}
