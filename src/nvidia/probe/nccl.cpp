#include <fmt/core.h>

#include <algorithm>

#include "device.hpp"
#include "library.hpp"
#include "probes.hpp"

namespace gpuenv::nvidia::probe {
namespace {

constexpr std::size_t element_count = 1U << 20U;

struct Nccl : Library {
  explicit Nccl(const std::string& name) : Library(name, "ncclGetErrorString") {}
  GPUENV_NCCL_FUNCTIONS(GPUENV_FUNCTION)
};

struct Rank {
  Device device;
  const float* input = nullptr;
  float* output = nullptr;
  void* stream = nullptr;
};

/// Sums the inputs of all GPUs into each one's output. One thread drives all GPUs, so the calls must be grouped, or
/// else the first would wait for the others forever.
void all_reduce(const Nccl& nccl, const std::vector<Rank>& ranks, const std::vector<void*>& communicators) {
  nccl.ncclGroupStart();
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    nccl.ncclAllReduce(ranks[i].input, ranks[i].output, element_count, nccl_float, nccl_sum, communicators[i],
                       ranks[i].stream);
  }
  nccl.ncclGroupEnd();
  for (const Rank& rank : ranks) {
    rank.device.make_current();
    rank.device.synchronize();
  }
}

Value sum_over_all_gpus(const Nccl& nccl) {
  std::vector<Rank> ranks;
  Floats expected(element_count);
  Times times;
  for (int ordinal = 0; ordinal < device_count(); ++ordinal) {
    const Floats share = small_numbers(element_count, static_cast<unsigned>(ordinal) + 5);
    times.cpu_us += microseconds(
        [&] { std::transform(share.begin(), share.end(), expected.begin(), expected.begin(), std::plus<>()); });
    const Device device(driver(), ordinal);
    ranks.push_back({device, device.upload(share), device.blank(element_count)});
    driver().check(driver().cuStreamCreate(&ranks.back().stream, 0), "cuStreamCreate");
  }
  Value gpus = Value::list();
  if (ranks.empty()) return gpus;

  announce("GPU all");
  std::vector<void*> communicators(ranks.size());
  nccl.ncclCommInitAll(communicators.data(), static_cast<int>(ranks.size()), nullptr);
  all_reduce(nccl, ranks, communicators);  // The first call connects the GPUs, so it is not timed.
  times.gpu_us = microseconds([&] { all_reduce(nccl, ranks, communicators); });
  for (const Rank& rank : ranks) {
    try {
      rank.device.make_current();
      compare(rank.device.download(rank.output, element_count), expected, whole_number_tolerance);
      gpus.push(times.json());
    } catch (const Error& error) {
      gpus.push(failure_entry(fmt::format("GPU {}", gpus.items().size()), error));
    }
  }
  for (void* communicator : communicators) nccl.ncclCommDestroy(communicator);
  return gpus;
}

}  // namespace

Value probe_nccl(const std::string& library) {
  const Nccl nccl(library);
  const int count = device_count();
  try {
    return nccl.describe().set("gpus", sum_over_all_gpus(nccl));
  } catch (const Error& error) {
    return nccl.describe().set("gpus", Value::list().push(failure_entry("over " + counted(count, "GPU"), error)));
  }
}

}  // namespace gpuenv::nvidia::probe
