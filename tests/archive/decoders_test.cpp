// gpuenv's own readers of bzip2 and zip, against libbz2 and zlib on seeded inputs.
#include <bzlib.h>
#include <zlib.h>

#include <cstring>
#include <random>

#include "../../src/archive/zip_stream.hpp"
#include "gpuenv/archive/bzip2.hpp"
#include "testing.hpp"

using namespace gpuenv;
using namespace gpuenv::testing;

namespace {

/// Stretches of noise, of few symbols, of runs of every length, and of repeats.
std::string sample(std::mt19937& random, std::size_t size) {
  std::string text;
  const unsigned only = random() % 8;
  while (text.size() < size) {
    const std::size_t length = random() % 600 + 1;
    const unsigned kind = only < 4 ? only : random() % 4;
    for (std::size_t i = 0; i < length && kind < 2; ++i) text += static_cast<char>(random() % (kind == 0 ? 256 : 3));
    if (kind == 2) text.append(length, static_cast<char>(random() % 5));
    if (kind == 3) text += text.empty() ? "ab" : text.substr(0, std::max<std::size_t>(length / 2 * 2, 2));
  }
  text.resize(size);
  return text;
}

/// It gives a few bytes at a time, as a download may.
archive::Source source_of(const std::string& bytes, std::size_t most) {
  return {[&bytes, most](std::uint64_t offset, std::span<char> buffer) {
            return offset >= bytes.size() ? 0 : bytes.copy(buffer.data(), std::min(buffer.size(), most), offset);
          },
          [&bytes] { return bytes.size(); }};
}

template <class Read>
std::string read_all(std::size_t step, Read read) {
  std::string text;
  std::string buffer(step, '\0');
  for (std::size_t count = 0; (count = read(buffer)) > 0;) text.append(buffer, 0, count);
  return text;
}

std::string bzip2(std::string text, int level) {
  std::string bytes(text.size() * 2 + 1000, '\0');
  auto size = static_cast<unsigned>(bytes.size());
  REQUIRE(BZ2_bzBuffToBuffCompress(bytes.data(), &size, text.data(), text.size(), level, 0, 0) == BZ_OK);
  return bytes.substr(0, size);
}

std::string bunzip2(const std::string& bytes, std::size_t step = 70'000) {
  const archive::Source content = archive::decompress_bzip2(source_of(bytes, 50'000));
  return read_all(step, [&](std::span<char> buffer) { return content.read(0, buffer); });
}

std::string little_endian(std::uint64_t number, std::size_t width) {
  std::string bytes(width, '\0');
  std::memcpy(bytes.data(), &number, width);
  return bytes;
}

std::string zip_member(const std::string& text, int level, bool has_descriptor) {
  std::string data(compressBound(text.size()), '\0');
  uLongf size = data.size();
  const auto* bytes = reinterpret_cast<const Bytef*>(text.data());
  REQUIRE(compress2(reinterpret_cast<Bytef*>(data.data()), &size, bytes, text.size(), level) == Z_OK);
  data = data.substr(2, size - 6);  // This strips zlib's header and checksum.
  const std::string sums =
      little_endian(crc32_z(0, bytes, text.size()), 4) + little_endian(data.size(), 4) + little_endian(text.size(), 4);
  const std::string header = "PK\3\4" + little_endian(20, 2) + little_endian(has_descriptor ? 8 : 0, 2) +
                             little_endian(8, 2) + little_endian(0, 4) +
                             (has_descriptor ? std::string(12, '\0') : sums) + little_endian(1, 4) + "a";
  return header + data + (has_descriptor ? "PK\7\x08" + sums : "");
}

Strings unzip(const std::string& bytes, std::size_t most, std::size_t step) {
  Strings members;
  for (archive::ZipStream zip(source_of(bytes, most)); zip.next();) {
    members.push_back(read_all(step, [&](std::span<char> buffer) { return zip.read(buffer); }));
  }
  return members;
}

}  // namespace

TEST_CASE("bzip2 streams decode to what libbz2 was given", "[archive]") {
  for (unsigned seed = 0; seed < 120; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    std::string text;
    std::string bytes;
    for (unsigned streams = seed % 3 + 1; streams > 0; --streams) {
      const std::string part = sample(random, seed < 40 ? seed : random() % (seed % 10 == 0 ? 1'200'000 : 120'000));
      text += part;
      bytes += bzip2(part, seed % 20 == 0 ? 9 : 1);
    }
    const bool is_equal = bunzip2(bytes, random() % 9000 + 1) == text;
    REQUIRE(is_equal);
  }
}

TEST_CASE("a marker inside a block, and the edge of a window, change nothing", "[archive]") {
  // A block lists its bytes as rows of 16 bits. These fill three rows with the 48 bits of the marker.
  std::string alphabet;
  for (unsigned bit = 0; bit < 48; ++bit) {
    if ((0x314159265359U >> (47 - bit) & 1U) != 0) alphabet += static_cast<char>(bit);
  }
  std::string text;
  for (std::mt19937 random(1); text.size() < 350'000;) {
    const char next = alphabet[random() % alphabet.size()];
    if (!text.ends_with(next)) text += next;
  }
  const bool survives_markers = bunzip2(bzip2(text, 1)) == text;
  CHECK(survives_markers);

  std::mt19937 random(2);
  for (text.clear(); text.size() < 9'000'000;) text += static_cast<char>(random());
  const bool survives_windows = bunzip2(bzip2(text, 9)) == text;
  CHECK(survives_windows);
}

TEST_CASE("damage never passes as other content", "[archive]") {
  for (unsigned seed = 0; seed < 1500; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const std::string text = sample(random, random() % 3000);
    const bool is_zip = seed % 2 == 0;
    std::string bytes = is_zip ? zip_member(text, 6, seed % 4 == 0) + "PK\1\2" : bzip2(text, 1);
    const std::size_t at = random() % bytes.size();
    bytes[at] = static_cast<char>(bytes[at] ^ 1 << random() % 8);
    if (seed % 5 == 0) bytes.resize(at);
    try {
      const std::string found = is_zip ? unzip(bytes, 999, 999).at(0) : bunzip2(bytes);
      REQUIRE(found == text);
    } catch (const Error& error) {
      REQUIRE(error.failure() == Failure::download);
    }
  }
}

TEST_CASE("zip members inflate to what zlib was given", "[archive]") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    Strings members;
    std::string bytes;
    for (unsigned i = 0; i < 5; ++i) {
      members.push_back(sample(random, random() % (random() % 8 == 0 ? 300'000 : 300)));
      bytes += zip_member(members.back(), static_cast<int>(random() % 10), random() % 2 == 0);
    }
    const bool is_equal =
        unzip(bytes + "PK\1\2", seed % 3 == 0 ? seed % 50 + 1 : 1U << 20U, random() % 70'000 + 1) == members;
    REQUIRE(is_equal);
  }
}
