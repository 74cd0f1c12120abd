#include "gpuenv/workflow/doctor.hpp"

#include <fmt/core.h>

#include "gpuenv/prefix/layout.hpp"
#include "gpuenv/resolve/plan.hpp"
#include "gpuenv/verify/doctor.hpp"

namespace gpuenv::workflow {
namespace {

/// Returns the interpreter that `given` names, which is a program or an environment's directory. If `given` is empty,
/// it searches PATH, and returns an empty path when that has no Python.
fs::path find_python(const std::string& given, const os::Environment& environment) {
  std::error_code ignored;
  Strings names{given};
  if (given.empty()) names = {"python", "python3"};
  if (fs::is_directory(given, ignored)) {
    const std::string interpreter = given + "/" + prefix::Layout::native().interpreter;
    names = {interpreter, interpreter + "3", given + "/python"};
  }
  for (const std::string& name : names) {
    // A venv whose Python is gone has a broken symlink, which the checks are to report.
    if (contains(name, "/") && fs::is_symlink(name, ignored)) return fs::absolute(name);
    if (const auto program = os::find_program(name, environment)) return fs::absolute(*program);
  }
  if (given.empty()) return {};
  throw Error(Failure::input, "there is no Python at " + given)
      .with_hint("give an interpreter, or the directory of a venv or a conda environment");
}

std::string manifest_text(const verify::Diagnosis& diagnosis, bool with_versions, bool with_python) {
  Strings frameworks;
  for (const auto& [name, version] : diagnosis.frameworks) {
    frameworks.push_back(with_versions ? name + " " + version : name);
  }
  const std::string list = frameworks.size() == 1 ? frameworks.front() : "[" + join(frameworks, ", ") + "]";
  return "framework: " + list + "\n" + (with_python ? "python: " + diagnosis.python + "\n" : "");
}

std::string target_text(const nvidia::TargetHost& host) {
  Strings fields;
  Strings gpus;
  if (host.driver) fields.push_back("driver: " + host.driver->str());
  for (const nvidia::Gpu& gpu : host.gpus) {
    if (gpu.capability) gpus.push_back('"' + gpu.capability->str() + '"');
  }
  if (host.cpu_only || !gpus.empty()) {
    fields.push_back(host.cpu_only ? "gpus: none" : "gpus: [" + join(gpus, ", ") + "]");
  }
  return "targets:\n  default: {" + join(fields, ", ") + "}\n";
}

/// Looks for a manifest that fits. It gives up Python's version first, and then the frameworks' versions. A stack that
/// runs only with a warning is the last resort.
std::string working_manifest(const verify::Diagnosis& diagnosis, const nvidia::TargetHost& host) {
  std::string with_warning;
  for (const bool with_versions : {true, false}) {
    for (const bool with_python : {true, false}) {
      std::string text = manifest_text(diagnosis, with_versions, with_python);
      try {
        const manifest::Manifest manifest = manifest::parse_manifest(parse_yaml(text, "the manifest"), "");
        const nvidia::Verdict verdict = resolve::plan(manifest, {"default", host, manifest.requirements}).verdict;
        if (verdict == nvidia::Verdict::works) return text;
        if (verdict == nvidia::Verdict::warn && with_warning.empty()) with_warning = text;
      } catch (const Error&) {
        // The text names a team's framework, or a Python version that no manifest accepts.
      }
    }
  }
  return with_warning;
}

}  // namespace

DoctorResult doctor(const std::string& python, const VerifyOptions& options, const recipe::RecipeIndex& recipes,
                    const Settings& settings) {
  const fs::path program = find_python(python, settings.environment);
  const nvidia::HostFacts host = detect_as_required(options, settings);
  const nvidia::TargetHost judged = options.machine.applied_to(host.as_target(), recipes);
  verify::Diagnosis diagnosis = verify::diagnose(
      {program, settings.environment, host, judged, settings.probe, settings.check_time_limit, options.skip}, recipes);
  std::string manifest = diagnosis.frameworks.empty() ? "" : working_manifest(diagnosis, judged);
  if (!manifest.empty() && options.machine.any()) manifest += target_text(judged);
  diagnosis.report.strict = options.strict;
  return {std::move(diagnosis.report), std::move(manifest)};
}

}  // namespace gpuenv::workflow
