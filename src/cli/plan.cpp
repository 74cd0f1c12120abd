// Defines the command `plan`, which says from the recipes alone which stack fits a machine.
#include <algorithm>

#include "gpuenv/workflow/plan.hpp"
#include "gpuenv/workflow/project.hpp"
#include "options.hpp"
#include "packages.hpp"

namespace gpuenv::cli {
namespace {

/// Returns the manifest keys that the command line gives. Their origin makes an error cite "the command line" where it
/// would otherwise cite a file.
Value typed_keys(const Arguments& arguments) {
  const auto origin = std::make_shared<const Origin>(Origin{"the command line"});
  const auto typed = [&](const std::string& text) {
    Value value(text);
    value.set_origin(origin, 0);
    return value;
  };
  Value list = Value::list();
  for (const std::string& framework : framework_words(arguments)) list.push(typed(framework));
  Value keys = Value::map().set_if_any("framework", std::move(list));
  for (const std::string key : {"python", "cuda", "cudnn", "nccl"}) {
    if (arguments.has("--" + key)) keys.set(key, typed(arguments.value("--" + key)));
  }
  return keys;
}

/// Returns the manifest to plan for, which is the project's with the command line's keys on top. If a framework is
/// named without --file or --target, or if there is no project, those keys alone are the manifest.
manifest::Manifest read_question(const Arguments& arguments) {
  const Value keys = typed_keys(arguments);
  if (arguments.has("--file") || arguments.has("--target") ||
      (!arguments.has("FRAMEWORK") && workflow::local_manifest())) {
    return manifest::read_manifest(manifest_file(arguments), keys);
  }
  if (keys.members().empty()) {
    throw Error(Failure::input, "there is nothing to plan: this directory has no gpuenv.yaml")
        .with_hint("name a framework, as in 'gpuenv plan pytorch', or a file with -f");
  }
  return manifest::parse_manifest(keys, "");
}

std::string summary(const resolve::Plan& plan) {
  return plan.stack.empty() ? "no GPU stack" : resolve::describe(plan.stack);
}

/// Returns the JSON `stack`. Its keys `framework` and `version` describe the first of its `frameworks`.
Value stack_json(const resolve::Plan& plan, const recipe::RecipeIndex& recipes) {
  const resolve::Choice first =
      !plan.stack.empty() && plan.stack.front().is_framework ? plan.stack.front() : resolve::Choice{};
  Value stack = Value::map().set("framework", or_null(first.name)).set("version", or_null(first.version));
  for (const std::string& key : stack_keys(recipes)) {
    stack.set(key, or_null(plan.find(key) != nullptr ? plan.find(key)->version : ""));
  }
  Value frameworks = Value::list();
  for (const resolve::Choice& choice : plan.stack) {
    if (!choice.is_framework) continue;
    Value entry = Value::map().set("name", choice.name).set("version", or_null(choice.version));
    frameworks.push(entry.set("build", or_null(choice.build)).set("index", or_null(choice.origin)));
  }
  return stack.set("frameworks", std::move(frameworks));
}

Value plan_json(const workflow::TargetPlan& planned, const recipe::RecipeIndex& recipes) {
  const resolve::Plan& plan = planned.plan;
  Strings lines{plan.conflict ? plan.conflict->what() : summary(plan)};
  const Strings& reasons = plan.conflict ? plan.conflict->details() : plan.warnings;
  lines.insert(lines.end(), reasons.begin(), reasons.end());
  Value needs =
      Value::map().set("driver", version_or_null(plan.needs.driver)).set("glibc", version_or_null(plan.needs.glibc));
  Value json = Value::map()
                   .set("verdict", to_string(plan.verdict))
                   .set("cause", to_string(plan.cause))
                   .set("message", join(lines, "\n"));
  json.set("stack", stack_json(plan, recipes)).set("needs", std::move(needs)).set("warnings", plan.warnings);
  return json.set("suggestions", plan.conflict ? plan.conflict->hints() : Strings())
      .set("target", or_null(planned.target));
}

std::string describe_host(const nvidia::TargetHost& host) {
  Strings facts{to_string(host.platform) + (host.wsl ? " under WSL 2" : "")};
  for (const nvidia::Gpu& gpu : host.gpus) facts.push_back(gpu.str());
  if (host.gpus.empty()) facts.emplace_back(host.cpu_only ? "no GPU" : "GPU unknown");
  if (!host.cpu_only) facts.push_back("driver " + version_or_null(host.driver).text_or("unknown"));
  return join(facts, ", ");
}

std::string describe_origin(const resolve::Choice& choice) {
  if (choice.is_framework) return "from " + choice.origin + (choice.build.empty() ? "" : ", build " + choice.build);
  if (choice.origin == "framework") return "inside the framework's wheel";
  if (choice.origin == "file") return "from your file, going by its name; 'lock' reads it";
  if (choice.origin == "archives") return "from NVIDIA's archives";
  return choice.origin == "wheels" ? "from NVIDIA's wheels" : "from conda-forge";
}

/// Returns the start of a sentence that continues with "on" and the machine. The plan must have no conflict.
std::string headline(const resolve::Plan& plan) {
  if (plan.verdict == nvidia::Verdict::works) return "This works";
  const bool is_unknown = plan.cause == Cause::unknown_release || plan.cause == Cause::unknown_gpu;
  return is_unknown ? "This is not known to run" : "This runs, with a warning,";
}

void print_plan(const workflow::TargetPlan& planned) {
  const resolve::Plan& plan = planned.plan;
  print((planned.target.empty() ? "" : "Target '" + planned.target + "': ") + headline(plan) + " on " +
        describe_host(planned.host) + ":\n");
  std::vector<Strings> rows;
  for (const resolve::Choice& choice : plan.stack) {
    rows.push_back({choice.title, choice.version, describe_origin(choice)});
  }
  if (rows.empty()) rows.push_back({summary(plan)});
  print_table(rows, "  ");
  Strings needs;
  if (plan.needs.driver) needs.push_back("driver " + plan.needs.driver->str());
  if (plan.needs.glibc) needs.push_back("glibc " + plan.needs.glibc->str());
  if (!needs.empty()) print("It needs " + join(needs, " and ") + " or newer.\n");
}

/// Plans for each target. The worst verdict decides the exit code and fills the top level of the JSON.
int run_plan(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const manifest::Manifest manifest = read_question(arguments);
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
    for (const std::string& warning : planned.plan.warnings) invocation.console.warn(warning);
  }
  return worst.plan.conflict ? static_cast<int>(Failure::no_solution) : 0;
}

}  // namespace

Command plan_command() {
  return {"plan",
          "Show which GPU stack fits a machine, or why none does, without using the network",
          with_target_options(
              {{"FRAMEWORK", "",
                "A framework to plan for, optionally followed by its version (default: the manifest's)", true},
               {"-f,--file", "FILE", "The manifest to plan for (default: gpuenv.yaml, unless a framework is named)"},
               {"--python", "VERSION", "Require this Python version, overriding the manifest"},
               {"--cuda", "VERSION", "Require this CUDA version, overriding the manifest"},
               {"--cudnn", "VERSION", "Require this cuDNN version, overriding the manifest"},
               {"--nccl", "VERSION", "Require this NCCL version, overriding the manifest"},
               {"--target", "NAME", "Plan only for this target of the manifest"},
               {"--offline", "", "Has no effect, since 'plan' never uses the network"},
               json_option()}),
          {"gpuenv plan pytorch", "gpuenv plan tensorflow 2.5 --gpu 3090 --driver 470", "gpuenv plan -f env.yaml"},
          run_plan};
}

}  // namespace gpuenv::cli
