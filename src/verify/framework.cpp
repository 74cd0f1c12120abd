#include "framework.hpp"

#include <fmt/core.h>

#include "dll_failures.hpp"
#include "gpuenv/nvidia/library_names.hpp"
#include "gpus.hpp"

namespace gpuenv::verify {
namespace {

constexpr std::size_t longest_error = 400;
/// A recipe's code raises this exception to say that the XLA check does not apply to the installed build.
constexpr std::string_view declined = "NotImplementedError: ";

/// Says why a call failed. The result is empty if the function returned.
std::string problem_of(const Answer& answer) {
  if (!answer.value.present()) return answer.problem;
  const Value& raised = answer.value["raised"];
  return raised.present() ? "raised " + join(words(raised.text().substr(0, longest_error)), " ") : "";
}

/// Explains a failure by its exception if possible, because in the log frameworks also complain about optional things.
Finding explain_by_messages(const Context& context, const Answer& answer, const Finding& finding) {
  if (answer.value["traceback"].present()) {
    Finding found = explained(context, answer.value["traceback"].text(), finding);
    if (found.cause != finding.cause) return found;
  }
  const Finding found = explained(context, answer.log + "\n" + finding.detail, finding);
  return found.cause == Cause::driver_missing && !context.no_gpu.empty() ? finding : found;
}

Finding explain_failure(const Context& context, const Answer& answer, const Finding& finding) {
  return with_dll_reason(context, answer.value["dll"], explain_by_messages(context, answer, finding));
}

/// TensorFlow before 1.14 links against the driver, so a login node cannot tell whether it imports.
bool lacks_only_the_driver(const Context& context, const Answer& answer) {
  if (context.host.driver) return false;
  const char* driver = nvidia::driver_library();
  return contains(answer.value["raised"].text_or(""), fmt::format("{}: cannot open", driver)) ||
         reports_missing(with_dll_reason(context, answer.value["dll"], {}).detail, driver);
}

ImportFailure failure_of(const Context& context, const Framework& framework, const Answer& answer) {
  ImportFailure failure{logs::blame_traceback(answer.value["traceback"].text_or(""), *context.installed),
                        context.installed->owner_of_module(framework.module), framework.module};
  if (failure.error.empty()) failure.error = problem_of(answer);
  if (failure.broken.empty()) failure.broken = failure.package;
  return failure;
}

/// A `Computation` is a check that calls a function of the recipe's `verify` code, which returns the number of GPUs
/// that it computed on. `what` is the verb for the message of success.
struct Computation {
  const char* name;
  const char* function;
  const char* what;
};

/// Judges a computation that succeeded on `count` GPUs, of the `gpus` that it was given.
Check judge_count(const Framework& framework, const Computation& computation, std::size_t count,
                  const GpuSelection& gpus) {
  const std::string done = fmt::format("{} {} the CPU's results on", framework.name, computation.what);
  if (count >= gpus.size()) {
    return {computation.name, Status::passed, fmt::format("{} {}{}", done, counted(count, "GPU"), gpus.remark())};
  }
  return conclude(computation.name,
                  {{Status::warning, Cause::gpu_hidden,
                    fmt::format("{} only {} of the {} GPUs that work{}", done, count, gpus.size(), gpus.remark()),
                    "A framework may pass over a GPU that is too old or too small for it, and then says so in its "
                    "log. If that is as it should be, name the others in CUDA_VISIBLE_DEVICES."}},
                  "");
}

Check compute_on(const GpuSelection& gpus, Context& context, const Framework& framework,
                 const Computation& computation) {
  const std::string name = computation.name;
  const Answer answer = ask_python(context.under(gpus.applied_to(context.environment)),
                                   {"call", framework.module, framework.code, computation.function});
  if (answer.timed_out && context.compiles_ptx) return skipped_for_ptx(context, name, answer.problem);
  const std::string raised = answer.value["raised"].text_or("");
  if (name == "framework-xla" && raised.starts_with(declined)) {
    const Value facts = Value::map().set("applies", false);
    return {.name = name, .detail = raised.substr(declined.size()), .facts = facts, .is_settled = true};
  }

  std::string problem = problem_of(answer);
  const std::uint64_t count = problem.empty() ? answer.value["result"].number() : 0;
  if (count > 0) return judge_count(framework, computation, count, gpus);
  problem = problem.empty() ? framework.name + " sees no GPU, although the driver does"
                            : fmt::format("computing with {} {}", framework.name, problem);
  const Finding likely{Status::failed, context.compiles_ptx ? Cause::gpu_too_new : Cause::unknown,
                       problem + gpus.remark(),
                       "Fix what the other checks report first. Otherwise install the framework again."};
  const Finding failure = explain_failure(context, answer, likely);

  // A framework that lacks memory fails in many ways, few of which say so. Only the other GPUs can tell more.
  const GpuSelection roomy = gpus.without_nearly_full();
  if (!answer.timed_out && roomy.size() < gpus.size()) {
    if (roomy.is_empty()) return {name, Status::skipped, "every GPU is nearly full, which may be why " + problem};
    const Check again = compute_on(roomy, context, framework, computation);
    return again.status == Status::passed ? with_nearly_full_left_out(again) : again;
  }
  // Another job may have taken a GPU since the `kernel` check.
  if (failure.cause == Cause::gpu_busy || contains(lower(raised), "out of memory") ||
      contains(raised, "OUT_OF_MEMORY")) {
    return {name, Status::skipped, fmt::format("a GPU is in use or full, so {} was not tried", framework.name)};
  }
  return conclude(name, {failure}, "");
}

Check check_computation(Context& context, const Framework& framework, const Computation& computation) {
  if (contains(context.skip, computation.name)) return {computation.name, Status::skipped, skipped_as_asked};
  if (!context.no_gpu.empty()) return {computation.name, Status::skipped, context.no_gpu};
  if (context.selection.is_empty()) return {computation.name, Status::skipped, no_gpu_selected};
  return recall_or_compute(context, fmt::format("{} {}", computation.name, framework.name),
                           [&] { return compute_on(context.selection, context, framework, computation); });
}

}  // namespace

Check check_python(const Context& context, const std::string& minor) {
  const Answer answer = ask_python(context, {"survey"});
  std::vector<Finding> findings;
  if (!answer.value.present()) {
    findings.push_back(
        {Status::failed, Cause::files_damaged, "Python " + answer.problem, "Run 'gpuenv verify --repair'."});
  } else if (std::error_code ignored; !fs::equivalent(answer.value["prefix"].text(), context.root, ignored)) {
    findings.push_back({Status::failed, Cause::python_mismatch,
                        "Python takes its library from " + answer.value["prefix"].text(), "Unset PYTHONHOME."});
  }
  return conclude("python", std::move(findings), "Python " + minor + " starts, with the environment's library");
}

Import check_import(const Context& context, const Framework& framework, bool needs_cuda) {
  if (contains(context.skip, "framework")) return {{"framework", Status::skipped, skipped_as_asked}};
  if (framework.code.empty()) {
    return {{"framework", Status::skipped, "this gpuenv has no recipe for " + framework.name}};
  }
  const Answer answer = ask_python(context, {"call", framework.module, framework.code, "is_cuda_build"});
  if (lacks_only_the_driver(context, answer)) {
    const std::string detail = framework.name + " links against the driver, which this host lacks";
    return {{.name = "framework", .detail = detail, .is_settled = true}};
  }
  const Strings loaded = answer.value["loaded"].texts();
  Import import{.loaded = {loaded.begin(), loaded.end()},
                .cuda = NumericVersion::parse(answer.value["cuda"].text_or("")),
                .file = answer.value["file"].text_or("")};
  const std::string title = framework.name + " " + framework.version;
  std::vector<Finding> findings;
  if (const std::string problem = problem_of(answer); !problem.empty()) {
    const Finding likely{
        Status::failed, Cause::unknown, fmt::format("importing {} {}", title, problem),
        fmt::format("Run python -c {} for the whole error.", quoted_for_user("import " + framework.module))};
    findings.push_back(explain_failure(context, answer, likely));
    import.failure = failure_of(context, framework, answer);
  } else if (needs_cuda && answer.value["result"].number() == 0) {
    findings.push_back(
        {Status::failed, Cause::cpu_only_build, title + " imports, but is not a CUDA build",
         fmt::format("Uninstall it, and install the build that 'gpuenv plan {}' names.", framework.name)});
  }
  import.check =
      conclude("framework", std::move(findings), title + (needs_cuda ? " imports, and is a CUDA build" : " imports"));
  return import;
}

std::vector<Check> check_computations(Context& context, const Framework& framework, const Check& imported) {
  const auto run = [&](const Computation& computation) {
    Check check{computation.name, Status::skipped, imported.detail};
    if (imported.status == Status::failed) {
      check.detail = context.no_gpu.empty() ? framework.name + " failed the framework check" : context.no_gpu;
    } else if (imported.status != Status::skipped) {
      check = check_computation(context, framework, computation);
    }
    check.needs_gpu = !check.facts["applies"].present();
    return check;
  };
  std::vector<Check> checks{run({"framework-gpu", "compute_on_gpus", "gives"})};
  if (contains(framework.code, "compile_on_gpus")) {
    checks.push_back(run({"framework-xla", "compile_on_gpus", "compiles with XLA, and gives"}));
  }
  return checks;
}

}  // namespace gpuenv::verify
