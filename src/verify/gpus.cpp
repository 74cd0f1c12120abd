// These checks have the probe compile and compute on the GPUs, without any framework.
#include "gpus.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "nccl_obstacles.hpp"

namespace gpuenv::verify {
namespace {

/// A `Trial` is a computation whose result on each GPU is compared with the CPU's. `title` names the library that does
/// it, and is empty for the probe's own kernel.
struct Trial {
  const char* name;
  const char* title;
  const char* work;

  [[nodiscard]] bool is_kernel() const { return *title == '\0'; }
  [[nodiscard]] bool is_nccl() const { return std::string_view(name) == "nccl"; }
};
constexpr Trial kernel_trial{"kernel", "", "a kernel"};
constexpr Trial cublas_trial{"cublas", "cuBLAS", "a matrix product"};
constexpr Trial cudnn_trial{"cudnn", "cuDNN", "a convolution"};
constexpr Trial nccl_trial{"nccl", "NCCL", "an all-reduce"};

constexpr const char* waiting_for_ptx =
    "the driver has yet to compile the libraries' PTX; GPUENV_VERIFY_TIMEOUT allows it more time";

enum class Symptom { hang, wrong, failure };

/// Guesses the cause of a failure, for when no known message tells it.
Finding likely_cause(const Context& context, const Trial& trial, Symptom symptom, const std::string& detail) {
  const auto finding = [&](Cause cause, const char* fix) { return Finding{Status::failed, cause, detail, fix}; };
  if (trial.is_nccl() && symptom != Symptom::failure) {
    return finding(Cause::nccl_config,
                   "Direct transfers between the GPUs are likely broken, by the IOMMU or by ACS. Try the variable "
                   "NCCL_P2P_DISABLE=1.");
  }
  if (!trial.is_kernel() && context.compiles_ptx) {
    return finding(Cause::gpu_too_new, "The library is older than the GPU, and runs from PTX. Install a newer build.");
  }
  if (trial.is_nccl()) return finding(Cause::unknown, "Run a job with NCCL_DEBUG=INFO, which makes NCCL say more.");
  if (!trial.is_kernel() && symptom == Symptom::failure) {
    return finding(Cause::cuda_mismatch,
                   "The library is likely damaged, or was built for another CUDA or a newer driver. Install it again.");
  }
  return finding(Cause::gpu_fault,
                 on_windows()
                     ? "The GPU or its driver is likely at fault. Look for nvlddmkm in the Event Viewer, and restart."
                     : "The GPU or its driver is likely at fault. Look for Xid lines in dmesg, and reboot.");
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
  const bool alone = count == 1 && trial.is_nccl();
  return fmt::format("{}{} equals the CPU's on {}{}{}: {} against {}", trial.work, by, counted(count, "GPU"),
                     trial.is_nccl() ? context.selection.remark() : "", alone ? ", with no other to exchange with" : "",
                     milliseconds(gpu_us), milliseconds(cpu_us));
}

/// Explains one failure of a trial. A wrong result has no message that could be known.
Finding failure_of(const Context& context, const Trial& trial, const Answer& answer, Symptom symptom,
                   const std::string& error) {
  const std::string detail = error + (trial.is_nccl() ? context.selection.remark() : "");
  Finding finding = likely_cause(context, trial, symptom, detail);
  if (symptom != Symptom::wrong) finding = explained(context, answer.log + "\n" + error, finding);
  return trial.is_nccl() ? with_nccl_obstacles(context, finding) : finding;
}

/// Turns the probe's answer into a check. A hang outside NCCL also marks the GPU as unusable in `context`, so that the
/// later checks do not each wait for the time limit.
Check judge(Context& context, const Trial& trial, const Answer& answer, bool with_nvrtc) {
  if (answer.timed_out && trial.is_nccl() && context.compiles_ptx) {
    return {trial.name, Status::skipped, fmt::format("it {}: {}", answer.problem, waiting_for_ptx)};
  }
  if (answer.timed_out && !trial.is_nccl()) {
    if (context.compiles_ptx && !trial.is_kernel()) return skipped_for_ptx(context, trial.name, answer.problem);
    context.no_gpu = fmt::format("the {} check hung", trial.name);
  }
  if (!answer.value.present() || answer.value["error"].present()) {
    const std::string detail = answer.value["error"].text_or("the probe " + answer.problem);
    const Symptom symptom = answer.timed_out ? Symptom::hang : Symptom::failure;
    return conclude(trial.name, {failure_of(context, trial, answer, symptom, detail)}, "");
  }

  std::vector<Finding> findings;
  Strings busy;
  const std::size_t count = answer.value["gpus"].items().size();
  for (std::size_t ordinal = 0; ordinal < count; ++ordinal) {
    const Value& gpu = answer.value["gpus"].items()[ordinal];
    if (!gpu["error"].present()) continue;
    const Symptom symptom = gpu["wrong"].flag() ? Symptom::wrong : Symptom::failure;
    // A library that lacks memory often reports some other error.
    if (gpu["busy"].flag() || (symptom == Symptom::failure && context.selection.is_nearly_full(ordinal))) {
      busy.push_back(gpu["error"].text());
    } else {
      findings.push_back(failure_of(context, trial, answer, symptom, gpu["error"].text()));
    }
  }
  // A GPU that another job occupies is not a fault of this environment.
  const std::string not_tried = "in use or full, so not tried: " + join(busy, "; ");
  if (count == 0) return {trial.name, Status::skipped, "the environment's variables hide every GPU"};
  if (busy.size() == count) return {trial.name, Status::skipped, not_tried};
  if (!busy.empty()) {
    findings.push_back({Status::warning, Cause::gpu_busy, not_tried, "Try again when the GPU is free."});
  }
  Check check = conclude(trial.name, std::move(findings), summary(context, trial, answer.value, with_nvrtc));
  check.facts = answer.value;
  return check;
}

/// Runs a trial, unless there is a reason not to. The `kernel` trial also selects the GPUs in `context`.
Check run_trial(Context& context, const Trial& trial, const GpuLibraries& libraries) {
  if (trial.is_nccl() && on_windows()) return not_applicable(trial.name, "NCCL does not exist on Windows");
  if (!trial.is_kernel() && !libraries.contains(trial.name)) {
    return not_applicable(trial.name, fmt::format("the environment has no {} to load", trial.title));
  }
  Check check{trial.name, Status::skipped, contains(context.skip, trial.name) ? skipped_as_asked : context.no_gpu};
  const auto run = [&] {
    Strings question{trial.name};
    const auto library = libraries.find(trial.is_kernel() ? "nvrtc" : trial.name);
    if (library != libraries.end()) question.push_back(library->second);
    const Answer answer = ask_probe(context, question);
    Check judged = judge(context, trial, answer, question.size() > 1);
    if (trial.is_kernel()) context.selection = GpuSelection(answer.value["gpus"], context.environment);
    return judged;
  };
  if (check.detail.empty()) check = recall_or_compute(context, trial.name, run);
  check.needs_gpu = true;
  return check;
}

/// Returns the context for NCCL, which fails as a whole if one of its GPUs lacks memory. It also hangs on many hosts,
/// so it gets only a tenth of the time limit, beyond the `start_up` that it takes to open the GPUs.
Context for_nccl(Context context, std::chrono::seconds start_up) {
  constexpr std::chrono::seconds shortest{5};
  context.time_limit = std::min(context.time_limit, std::max(shortest, context.time_limit / 10) + start_up);
  if (context.no_gpu.empty() && context.selection.is_empty()) context.no_gpu = no_gpu_selected;
  context.selection = context.selection.without_nearly_full();
  if (context.no_gpu.empty() && context.selection.is_empty()) context.no_gpu = "every GPU is nearly full";
  context.environment = context.selection.applied_to(context.environment);
  context.environment.emplace("NCCL_DEBUG", "WARN");  // Otherwise NCCL does not print why it fails.
  return context;
}

}  // namespace

Check skipped_for_ptx(Context& context, const std::string& name, const std::string& problem) {
  context.no_gpu = waiting_for_ptx;
  return {name, Status::skipped, fmt::format("it {}: {}", problem, context.no_gpu), true};
}

Check with_nearly_full_left_out(Check passed) {
  passed.status = Status::warning;
  passed.detail += "; the nearly full GPUs were left out";
  passed.findings.push_back({Status::warning, Cause::gpu_busy, passed.detail, "Try again when the GPUs are free."});
  return passed;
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
                       too_old
                           ? "Use an older CUDA."
                           : fmt::format("Install NVRTC again, with its {}nvrtc-builtins.", on_windows() ? "" : "lib")};
  return conclude("nvrtc", {explained(context, answer.log + "\n" + detail, likely)}, "");
}

std::vector<Check> check_gpus(Context& context, const GpuLibraries& libraries) {
  // Any later check that has to run needs to know which GPUs are free now.
  if (!context.memory->has_all(gpu_check_kind)) context.memory->forget(std::string(gpu_check_kind) + kernel_trial.name);
  const auto started = std::chrono::steady_clock::now();
  std::vector<Check> checks{run_trial(context, kernel_trial, libraries)};
  const auto start_up = std::chrono::floor<std::chrono::seconds>(std::chrono::steady_clock::now() - started);
  // These two open one GPU at a time, so they need no selection, and their messages number the GPUs as `kernel` does.
  checks.push_back(run_trial(context, cublas_trial, libraries));
  checks.push_back(run_trial(context, cudnn_trial, libraries));

  Context exchanging = for_nccl(context, start_up);
  Check nccl = run_trial(exchanging, nccl_trial, libraries);
  if (nccl.status == Status::passed && exchanging.selection.size() < context.selection.size()) {
    nccl = with_nearly_full_left_out(nccl);
  }
  checks.push_back(std::move(nccl));
  return checks;
}

}  // namespace gpuenv::verify
