#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "gpuenv/fetch/download.hpp"
#include "transfer.hpp"

namespace gpuenv::fetch {

/// Makes a resumable transfer into a file. Returns its side for the event loop and its side for the caller.
std::pair<std::shared_ptr<Transfer>, std::shared_ptr<Download>> make_file_transfer(
    Url url, fs::path destination, std::optional<std::uint64_t> size_limit);

}  // namespace gpuenv::fetch
