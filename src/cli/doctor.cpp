// Defines the command `doctor`, which diagnoses a Python environment, whichever tool made it.
#include "gpuenv/workflow/doctor.hpp"
#include "checks.hpp"
#include "options.hpp"

namespace gpuenv::cli {
namespace {

int run_doctor(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const workflow::VerifyOptions options = verify_options(arguments);
  const recipe::RecipeIndex recipes = read_recipes(arguments);
  os::catch_interrupts();
  const workflow::DoctorResult result =
      workflow::doctor(arguments.value("--python"), options, recipes, invocation.settings);
  Value json = Value::map();
  add_report(json, result.report);
  json.set("manifest", result.manifest.empty() ? Value() : Value(result.manifest));
  if (!invocation.json()) {
    print_report(result.report);
    if (!result.manifest.empty() && !result.report.findings().empty()) {
      print("\nOr save this as gpuenv.yaml, add your other packages under 'pip:', and run 'gpuenv create':\n\n");
      for (const std::string& line : split(trim(result.manifest), '\n')) print("  " + line + "\n");
    }
  }
  if (!result.report.ok()) return fail_verification(invocation, std::move(json), "the environment has a fault");
  if (invocation.json()) print_json(json);
  return 0;
}

}  // namespace

Command doctor_command() {
  return {"doctor",
          "Find out why a Python environment, made by any tool, does not use the GPU",
          with_check_options(
              {{"--python", "PATH", "The interpreter or environment directory to examine (default: python on PATH)"},
               recipes_option()}),
          {"gpuenv doctor", "gpuenv doctor --python ~/miniconda3/envs/tf --gpu 'RTX 4090' --driver 550"},
          run_doctor};
}

}  // namespace gpuenv::cli
