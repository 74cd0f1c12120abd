#include "memory_transfer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "gpuenv/os/interrupts.hpp"

namespace gpuenv::fetch {
namespace {

class MemoryTransfer final : public Transfer {
 public:
  explicit MemoryTransfer(Request request) : request_(std::move(request)) {}

  Request next_request() override {
    body_.clear();
    return request_;
  }

  [[nodiscard]] bool compressible() const override { return request_.range.empty() && !request_.headers_only; }

  bool receive(const Response& head, std::string_view bytes) override {
    if (!request_.range.empty() && head.status != 206) return false;
    const std::uint64_t announced = body_.empty() ? parse_unsigned(head.header("content-length")).value_or(0) : 0;
    if (std::max<std::uint64_t>(announced, body_.size() + bytes.size()) > request_.size_limit) {
      throw Error(Failure::download,
                  fmt::format("{} is larger than {}", redacted(request_.url), format_bytes(request_.size_limit)));
    }
    if (announced > 0) body_.reserve(announced);
    body_.append(bytes);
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
    while (answer_.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) os::check_interrupt();
    return answer_.get();
  }

 private:
  Request request_;
  std::string body_;
  std::promise<Response> promise_;
  std::future<Response> answer_ = promise_.get_future();
};

}  // namespace

std::pair<std::shared_ptr<Transfer>, Pending> make_memory_transfer(Request request) {
  auto transfer = std::make_shared<MemoryTransfer>(std::move(request));
  return {transfer, [transfer] { return transfer->wait(); }};
}

}  // namespace gpuenv::fetch
