#include "memory_transfer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "gpuenv/fetch/awaited.hpp"
#include "gpuenv/os/interrupts.hpp"

namespace gpuenv::fetch {
namespace {

class MemoryTransfer final : public Transfer {
 public:
  explicit MemoryTransfer(Request request) : request_(std::move(request)) {}

  Request next_request() override {
    body_.clear();
    received_ = 0;
    meter().set_bytes(0, 0);
    return request_;
  }

  [[nodiscard]] Kind kind() const override { return Kind::request; }
  [[nodiscard]] bool compressible() const override { return request_.range.empty() && !request_.headers_only; }

  bool receive(const Response& head, std::string_view bytes) override {
    const bool is_first = received_ == 0;
    const std::uint64_t announced = is_first ? parse_unsigned(head.header("content-length")).value_or(0) : 0;
    const bool ignores_range = !request_.range.empty() && head.status != 206;
    if (ignores_range && is_first && (announced == 0 || announced > request_.whole_up_to)) return false;
    if (std::max<std::uint64_t>(announced, received_ + bytes.size()) > request_.size_limit) {
      throw Error(Failure::download,
                  fmt::format("{} is larger than {}", redacted(request_.url), format_bytes(request_.size_limit)))
          .with_cause(Cause::wrong_bytes);
    }
    if (announced > 0 && !request_.sink) body_.reserve(announced);
    // The length of a compressed response is not that of its body.
    if (is_first) size_ = head.header("content-encoding").empty() ? announced : 0;
    if (request_.sink) {
      request_.sink(bytes, is_first);
    } else {
      body_.append(bytes);
    }
    received_ += bytes.size();
    meter().set_bytes(received_, size_);
    return true;
  }

  [[nodiscard]] std::uint64_t kept() const override { return 0; }
  [[nodiscard]] bool abandoned() const override { return false; }

  void complete(Response response) override {
    response.body = std::move(body_);
    promise_.set_value(std::move(response));
  }

  void fail(std::exception_ptr failure) override { promise_.set_exception(failure); }

  Response wait() {
    if (answer_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) return answer_.get();
    std::optional<Wait> shown;
    if (request_.url.is_http()) shown.emplace(subject_of(request_.url), host_of(request_.url), meter());
    show_waits();
    while (answer_.wait_for(wait_poll_interval) != std::future_status::ready) {
      os::check_interrupt();
      show_waits();
    }
    return answer_.get();
  }

 private:
  Request request_;
  std::string body_;
  std::uint64_t received_ = 0;
  std::uint64_t size_ = 0;
  std::promise<Response> promise_;
  std::future<Response> answer_ = promise_.get_future();
};

}  // namespace

std::pair<std::shared_ptr<Transfer>, Pending> make_memory_transfer(Request request) {
  auto transfer = std::make_shared<MemoryTransfer>(std::move(request));
  return {transfer, [transfer] { return transfer->wait(); }};
}

}  // namespace gpuenv::fetch
