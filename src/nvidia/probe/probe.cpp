#include "gpuenv/nvidia/probe/probe.hpp"

#include "probes.hpp"

namespace gpuenv::nvidia::probe {

Value answer(const Strings& question) {
  const std::string topic = question.empty() ? "" : question.front();
  const std::string library = question.size() > 1 ? question[1] : "";
  try {
    if (topic == "libraries") return probe_libraries({question.begin() + 1, question.end()});
    if (topic == "kernel") return probe_kernel(library);
    if (library.empty()) throw Error(Failure::input, "the probe needs a library for '" + topic + "'");
    if (topic == "nvrtc") return probe_nvrtc(library, {question.begin() + 2, question.end()});
    if (topic == "cublas") return probe_cublas(library);
    if (topic == "cudnn") return probe_cudnn(library);
    if (topic == "nccl") return probe_nccl(library);
    throw Error(Failure::input, "the probe does not know '" + topic + "'");
  } catch (const Error& error) {
    return Value::map().set("error", error.what());
  }
}

}  // namespace gpuenv::nvidia::probe
