#pragma once

#include <memory>
#include <utility>

#include "transfer.hpp"

namespace gpuenv::fetch {

/// Makes a transfer whose body is kept in memory. Returns its side for the event loop and its side for the caller.
std::pair<std::shared_ptr<Transfer>, Pending> make_memory_transfer(Request request);

}  // namespace gpuenv::fetch
