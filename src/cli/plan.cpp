// Defines the command `plan`, which says from the recipes alone which stack fits a machine.
#include <algorithm>

#include "options.hpp"
#include "plan_matrix.hpp"
#include "plan_output.hpp"
#include "plan_question.hpp"

namespace gpuenv::cli {
namespace {

/// Runs `plan --matrix`, which succeeds whatever its cells say.
int run_matrix(const Invocation& invocation, const manifest::Manifest& manifest) {
  const Arguments& arguments = invocation.arguments;
  const workflow::Matrices matrices = workflow::plan_matrices(
      manifest, arguments.value("--target"), machine_flags(arguments), invocation.settings, invocation.console);
  invocation.json() ? print_json(matrices_json(matrices, *manifest.recipes)) : print_matrices(matrices);
  for (const std::string& warning : manifest.warnings) invocation.console.warn(warning);
  return 0;
}

/// Plans for each target. The worst verdict decides the exit code and fills the top level of the JSON.
int run_plan(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const manifest::Manifest manifest = read_question(arguments);
  if (arguments.has("--matrix")) return run_matrix(invocation, manifest);
  const std::vector<workflow::TargetPlan> plans = workflow::plan_manifest(
      manifest, arguments.value("--target"), machine_flags(arguments), invocation.settings, invocation.console);
  const workflow::TargetPlan& worst = *std::max_element(
      plans.begin(), plans.end(), [](const auto& a, const auto& b) { return a.plan.verdict < b.plan.verdict; });
  if (invocation.json()) {
    Value targets = Value::list();
    for (const workflow::TargetPlan& planned : plans) targets.push(plan_json(planned, *manifest.recipes));
    Value json = plan_json(worst, *manifest.recipes).set("targets", std::move(targets));
    print_json(json.set_if_any("error", worst.plan.conflict ? error_json(*worst.plan.conflict) : Value()));
  }
  for (const workflow::TargetPlan& planned : plans) {
    if (planned.plan.conflict) {
      invocation.console.error(*planned.plan.conflict);
    } else if (!invocation.json()) {
      print_plan(planned);
    }
    for (const std::string& warning : planned.plan.warnings) {
      if (!contains(manifest.warnings, warning)) invocation.console.warn(warning);
    }
  }
  for (const std::string& warning : manifest.warnings) invocation.console.warn(warning);
  return worst.plan.conflict ? static_cast<int>(Failure::no_solution) : 0;
}

}  // namespace

Command plan_command() {
  return {"plan",
          "Show which GPU stack fits a machine, or why none does, without using the network",
          with_target_options(
              {{"FRAMEWORK", "",
                "A framework or a package such as vllm, optionally followed by its version (default: the manifest's)",
                true},
               {"-f,--file", "FILE", "The manifest to plan for (default: gpuenv.yaml, unless a framework is named)"},
               {"--python", "VERSION", "Require this Python version, overriding the manifest"},
               {"--cuda", "VERSION", "Require this CUDA version, overriding the manifest"},
               {"--cudnn", "VERSION", "Require this cuDNN version, overriding the manifest"},
               {"--nccl", "VERSION", "Require this NCCL version, overriding the manifest"},
               {"--target", "NAME", "Plan only for this target of the manifest"},
               env_option(),
               {"--matrix", "", "Show a table of releases against each --gpu, or against the manifest's targets"},
               {"--offline", "", "Has no effect, since 'plan' never uses the network"},
               json_option()}),
          {"gpuenv plan pytorch", "gpuenv plan tensorflow 2.5 --gpu 3090 --driver 470", "gpuenv plan vllm --gpu T4",
           "gpuenv plan pytorch --matrix --gpu V100 --gpu H100", "gpuenv plan -f env.yaml"},
          run_plan};
}

}  // namespace gpuenv::cli
