// These tests play the event loop and the server, so that they decide the link's speed and the order of all bytes.
#include "../../src/fetch/file_transfer.hpp"

#include <fmt/core.h>

#include <random>

#include "testing.hpp"

using namespace gpuenv;
using namespace gpuenv::testing;
using namespace std::chrono_literals;

namespace {

constexpr std::size_t mebibyte = 1U << 20U;
constexpr std::size_t packet = 15'000;

const std::string& content() {
  static const std::string bytes = [] {
    std::string text;
    for (std::size_t line = 0; text.size() < 12 * mebibyte; ++line) {
      text += std::to_string(line) + std::string(999, '.');
    }
    return text;
  }();
  return bytes;
}

/// The server's answer to a transfer's next request.
struct Answer {
  explicit Answer(std::shared_ptr<fetch::Transfer> to) : transfer(std::move(to)) {
    const std::string range = transfer->next_request().range;
    const std::size_t size = content().size();
    start = position = parse_unsigned(cut(range, "-").first).value_or(0);
    end = parse_unsigned(cut(range, "-").second).value_or(size - 1) + 1;
    head = {.status = range.empty() ? 200 : 206,
            .headers = {{"content-length", std::to_string(end - position)},
                        {"content-range", fmt::format("bytes {}-{}/{}", position, end - 1, size)}}};
  }

  /// Delivers bytes until the transfer pauses. Returns false once the response has been completed.
  bool deliver(std::size_t bytes) {
    for (const std::size_t goal = position + bytes; position < goal;) {
      const std::string_view part = std::string_view(content()).substr(position, std::min(packet, end - position));
      if (!transfer->has_room(part.size())) break;
      position += part.size();
      if (transfer->receive(head, part) && position < end) continue;
      transfer->complete(head);
      return false;
    }
    return true;
  }

  std::shared_ptr<fetch::Transfer> transfer;
  fetch::Response head;
  std::size_t start = 0;
  std::size_t position = 0;
  std::size_t end = 0;
};

struct Setup {
  explicit Setup(bool allows_streaming = true)
      : file(std::make_shared<fetch::FileTransfer>(fetch::Url("http://127.0.0.1/file"),
                                                   fetch::DownloadOptions{content().size(), true, allows_streaming},
                                                   buffer, link)) {}

  /// Makes the link see 40 MiB arrive in this time.
  void measure(std::chrono::milliseconds time) {
    const auto now = fetch::Clock::now();
    link.observe(now - time, 0, false);
    link.add_bytes(now, 40 * mebibyte);
  }

  void read_what_has_come() {
    std::string part(100'000, '\0');
    while (seen.size() < buffer->size()) seen.append(part, 0, file->read(seen.size(), part));
  }

  [[nodiscard]] std::string partial() const { return os::read_file(directory.path() / "partial"); }

  os::ScopedDirectory directory = temporary_directory();
  fetch::Link link{16};
  int wakes = 0;
  std::shared_ptr<fetch::DownloadBuffer> buffer =
      std::make_shared<fetch::DownloadBuffer>(directory.path() / "partial", [this] { ++wakes; });
  std::shared_ptr<fetch::FileTransfer> file;
  std::string seen;
};

}  // namespace

TEST_CASE("on a fast link the bytes pass through memory, and wait for the reader", "[fetch]") {
  Setup setup;
  Answer answer(setup.file);
  answer.deliver(mebibyte);
  const std::size_t saved = answer.position;
  setup.measure(10ms);
  REQUIRE(answer.deliver(content().size()));
  CHECK(answer.position <= saved + fetch::DownloadBuffer::ring_size);
  CHECK_FALSE(setup.file->should_resume());
  setup.read_what_has_come();
  CHECK(setup.wakes == 1);
  CHECK(setup.file->should_resume());

  while (answer.deliver(content().size())) setup.read_what_has_come();
  CHECK(setup.file->finish() == Sha256::of(content()));
  setup.read_what_has_come();
  CHECK((setup.seen == content()));
  CHECK((setup.partial() == content().substr(0, saved)));

  std::string part(10, '\0');
  CHECK(setup.file->read(content().size() - 3 * mebibyte, part) == 10);
  CHECK_FALSE(setup.file->needs_disk());
  CHECK_THROWS_AS(setup.file->read(saved, part), Error);
  CHECK(setup.file->needs_disk());
}

TEST_CASE("all bytes go to the disk unless the link is fast and the caller allows streaming", "[fetch]") {
  for (const bool is_fast : {false, true}) {
    Setup setup(!is_fast);
    setup.measure(is_fast ? 10ms : 1000ms);
    CHECK_FALSE(Answer(setup.file).deliver(content().size()));
    CHECK((setup.partial() == content()));
  }
}

TEST_CASE("a streamed download overflows to the disk when its reader stays away", "[fetch]") {
  Setup setup;
  setup.measure(10ms);
  Answer answer(setup.file);
  REQUIRE(answer.deliver(content().size()));
  setup.buffer->stop_streaming();
  CHECK_FALSE(answer.deliver(content().size()));
  setup.read_what_has_come();
  CHECK((setup.seen == content()));
}

TEST_CASE("a streamed download starts over on the disk when the link becomes slow", "[fetch]") {
  Setup setup;
  setup.measure(10ms);
  Answer answer(setup.file);
  answer.deliver(mebibyte);
  setup.measure(10s);
  CHECK_FALSE(answer.deliver(packet));
  CHECK(setup.file->needs_disk());
}

TEST_CASE("ranges that arrive in any order and break at any time make the file", "[fetch]") {
  for (unsigned seed = 0; seed < 8; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    Setup setup;
    if (seed % 2 == 0) setup.measure(10ms);
    std::optional<Answer> own(std::in_place, setup.file);
    own->deliver(packet);
    std::list<Answer> ranges;
    int splits = 0;
    while (!setup.file->abandoned()) {
      if (!own && setup.file->is_ready()) own.emplace(setup.file);
      if (own && ranges.size() < 5 && setup.file->backlog() > 0) {
        ranges.emplace_back(setup.file->split());
        ++splits;
      }
      if (own && !own->deliver(random() % 60'000)) own.reset();
      if (own && own->position > own->start && random() % 50 == 0 && setup.file->wants_retry()) own.reset();
      ranges.remove_if([&](Answer& range) { return random() % 30 == 0 || !range.deliver(random() % 60'000); });
      setup.file->advance();
      setup.read_what_has_come();
    }
    CHECK(splits > 20);
    CHECK(setup.file->finish() == Sha256::of(content()));
    CHECK((setup.seen == content()));
    CHECK(content().starts_with(setup.partial()));
    CHECK(os::list_if_readable(setup.directory.path()).size() == 1);
  }
}
