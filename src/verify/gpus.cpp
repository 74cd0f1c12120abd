// These checks have the probe compile and compute on the GPUs, without any framework.
#include "gpus.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace gpuenv::verify {
namespace {

/// A `Trial` is a computation whose result on each GPU is compared with the CPU's. `title` names the library that does
/// it, and is empty for the probe's own kernel.
struct Trial {
  const char* name;
  const char* title;
  const char* work;
};
constexpr std::array<Trial, 4> trials{{{"kernel", "", "a kernel"},
                                       {"cublas", "cuBLAS", "a matrix product"},
                                       {"cudnn", "cuDNN", "a convolution"},
                                       {"nccl", "NCCL", "an all-reduce"}}};

enum class Symptom { hang, wrong, failure };

/// Guesses the cause of a failure, for when no known message tells it.
Finding likely_cause(const Context& context, std::string_view check, Symptom symptom, const std::string& detail) {
  const auto finding = [&](Cause cause, const char* fix) { return Finding{Status::failed, cause, detail, fix}; };
  if (check == "nccl" && symptom != Symptom::failure) {
    return finding(Cause::nccl_config,
                   "Direct transfers between the GPUs are likely broken, by the IOMMU or by ACS. Try the variable "
                   "NCCL_P2P_DISABLE=1.");
  }
  if (check != "kernel" && context.compiles_ptx) {
    return finding(Cause::gpu_too_new, "The library is older than the GPU, and runs from PTX. Install a newer build.");
  }
  if (check != "kernel" && symptom == Symptom::failure) {
    return finding(Cause::cuda_mismatch,
                   "The library is likely damaged, or was built for another CUDA or a newer driver. Install it again.");
  }
  return finding(Cause::gpu_fault,
                 "The GPU or its driver is likely at fault. Look for Xid lines in dmesg, and reboot.");
}

std::string milliseconds(std::uint64_t microseconds) {
  return fmt::format("{:.2f} ms", static_cast<double>(microseconds) / 1000);
}

/// Returns a text such as "cuDNN 8.1.0 (lib/libcudnn.so.8.1.0)".
std::string describe(const Context& context, const char* title, const Value& library) {
  const std::string named = join(words(fmt::format("{} {}", title, library["version"].text_or(""))), " ");
  return fmt::format("{} ({})", named, context.shown(library["path"].text()));
}

/// Describes a trial that passed, with the longest of the GPUs' times and of the CPU's.
std::string summary(const Context& context, const Trial& trial, const Value& answer, bool with_nvrtc) {
  std::uint64_t gpu_us = 0;
  std::uint64_t cpu_us = 0;
  for (const Value& gpu : answer["gpus"].items()) {
    gpu_us = std::max(gpu_us, gpu["gpu_us"].present() ? gpu["gpu_us"].number() : 0);
    cpu_us = std::max(cpu_us, gpu["cpu_us"].present() ? gpu["cpu_us"].number() : 0);
  }
  const std::size_t count = answer["gpus"].items().size();
  const std::string by = answer["path"].present() ? " by " + describe(context, trial.title, answer)
                         : with_nvrtc             ? ", from PTX and as compiled by NVRTC,"
                                                  : "";
  const bool alone = count == 1 && std::string_view(trial.name) == "nccl";
  return fmt::format("{}{} equals the CPU's on {}{}: {} against {}", trial.work, by, counted(count, "GPU"),
                     alone ? ", with no other to exchange with" : "", milliseconds(gpu_us), milliseconds(cpu_us));
}

/// Turns the probe's answer into a check. A hang outside NCCL also marks the GPU as unusable in `context`, so that the
/// later checks do not each wait for the time limit.
Check judge(Context& context, const Trial& trial, const Answer& answer, bool with_nvrtc) {
  const auto failure = [&](Symptom symptom, const std::string& detail) {
    const Finding likely = likely_cause(context, trial.name, symptom, detail);
    return symptom == Symptom::wrong ? likely : explained(context, answer.log + "\n" + detail, likely);
  };
  if (answer.timed_out) {
    if (context.compiles_ptx && *trial.title != '\0') return skipped_for_ptx(context, trial.name, answer.problem);
    if (std::string_view(trial.name) != "nccl") context.no_gpu = fmt::format("the {} check hung", trial.name);
  }
  if (!answer.value.present() || answer.value["error"].present()) {
    const std::string detail = answer.value["error"].text_or("the probe " + answer.problem);
    return conclude(trial.name, {failure(answer.timed_out ? Symptom::hang : Symptom::failure, detail)}, "");
  }

  std::vector<Finding> findings;
  Strings busy;
  for (const Value& gpu : answer.value["gpus"].items()) {
    if (!gpu["error"].present()) continue;
    if (gpu["busy"].flag()) {
      busy.push_back(gpu["error"].text());
    } else {
      findings.push_back(failure(gpu["wrong"].flag() ? Symptom::wrong : Symptom::failure, gpu["error"].text()));
    }
  }
  // A GPU that another job occupies is not a fault of this environment.
  const std::string not_tried = "in use or full, so not tried: " + join(busy, "; ");
  const std::size_t count = answer.value["gpus"].items().size();
  if (count == 0) return {trial.name, Status::skipped, "the environment's variables hide every GPU"};
  if (busy.size() == count) return {trial.name, Status::skipped, not_tried};
  if (!busy.empty()) {
    findings.push_back({Status::warning, Cause::gpu_busy, not_tried, "Try again when the GPU is free."});
  }
  Check check = conclude(trial.name, std::move(findings), summary(context, trial, answer.value, with_nvrtc));
  check.facts = answer.value;
  return check;
}

Check run_trial(Context& context, const Trial& trial, const GpuLibraries& libraries) {
  const bool is_kernel = *trial.title == '\0';
  if (!is_kernel && !libraries.contains(trial.name)) {
    return not_applicable(trial.name, fmt::format("the environment has no {} to load", trial.title));
  }
  Check check{trial.name, Status::skipped, contains(context.skip, trial.name) ? skipped_as_asked : context.no_gpu};
  if (check.detail.empty()) {
    Strings question{trial.name};
    const auto library = libraries.find(is_kernel ? "nvrtc" : trial.name);
    if (library != libraries.end()) question.push_back(library->second);
    os::Environment environment = context.environment;
    environment.emplace("NCCL_DEBUG", "WARN");  // Otherwise NCCL does not print why it fails.
    check = judge(context, trial, ask_probe(context.under(environment), question), question.size() > 1);
  }
  check.needs_gpu = true;
  return check;
}

}  // namespace

Check skipped_for_ptx(Context& context, const std::string& name, const std::string& problem) {
  context.no_gpu = "the driver has yet to compile the libraries' PTX; GPUENV_VERIFY_TIMEOUT allows it more time";
  return {name, Status::skipped, fmt::format("it {}: {}", problem, context.no_gpu), true};
}

Answer ask_nvrtc(const Context& context, const GpuLibraries& libraries) {
  if (!libraries.contains("nvrtc") || contains(context.skip, "nvrtc")) return {};
  Strings question{"nvrtc", libraries.at("nvrtc")};
  for (const nvidia::Gpu& gpu : context.judged.gpus) {
    if (gpu.capability && !contains(question, gpu.capability->str())) question.push_back(gpu.capability->str());
  }
  if (question.size() == 2) question.emplace_back("7.5");  // Every CUDA can compile for this capability.
  return ask_probe(context, question);
}

Check check_nvrtc(const Context& context, const GpuLibraries& libraries, const Answer& answer) {
  if (!libraries.contains("nvrtc")) return not_applicable("nvrtc", "the environment has no NVRTC to load");
  if (contains(context.skip, "nvrtc")) return {"nvrtc", Status::skipped, skipped_as_asked};
  if (answer.value.present() && !answer.value["error"].present()) {
    return {.name = "nvrtc",
            .status = Status::passed,
            .detail = fmt::format("{} compiles a kernel for {}", describe(context, "NVRTC", answer.value),
                                  join(answer.value["targets"].texts(), ", ")),
            .facts = answer.value};
  }
  const std::string detail = "NVRTC cannot compile a kernel: " + answer.value["error"].text_or("it " + answer.problem);
  const bool too_old = contains(detail, "knows no architecture");
  const Finding likely{Status::failed, too_old ? Cause::gpu_too_old : Cause::cuda_mismatch, detail,
                       too_old ? "Use an older CUDA." : "Install NVRTC again, with its libnvrtc-builtins."};
  return conclude("nvrtc", {explained(context, answer.log + "\n" + detail, likely)}, "");
}

std::vector<Check> check_gpus(Context& context, const GpuLibraries& libraries) {
  std::vector<Check> checks;
  for (const Trial& trial : trials) checks.push_back(run_trial(context, trial, libraries));
  return checks;
}

}  // namespace gpuenv::verify
