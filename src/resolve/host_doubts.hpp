// What is odd about a host, although no rule refuses it.
#pragma once

#include "problem.hpp"

namespace gpuenv::resolve {

/// The driver of the first CUDA that had code for each of the GPUs: an older one hardly knows them.
Dotted first_driver_for_gpus(const Problem& problem);
Strings doubts_about_host(const Problem& problem);

}  // namespace gpuenv::resolve
