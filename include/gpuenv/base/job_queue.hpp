#pragma once

#include "gpuenv/base/worker_pool.hpp"

namespace gpuenv {

using JobQueue = WorkerPool;

}  // namespace gpuenv
