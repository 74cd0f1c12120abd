#include "gpuenv/verify/verify.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "architectures.hpp"
#include "driver.hpp"
#include "framework.hpp"
#include "gpuenv/base/worker_pool.hpp"
#include "gpuenv/nvidia/library_names.hpp"
#include "gpuenv/nvidia/probe/probe.hpp"
#include "gpuenv/prefix/layout.hpp"
#include "gpuenv/prefix/watch_list.hpp"
#include "gpuenv/verify/files.hpp"
#include "gpus.hpp"
#include "imports.hpp"
#include "libraries.hpp"
#include "load_failures.hpp"
#include "locked_packages.hpp"
#include "nvcc.hpp"

namespace gpuenv::verify {
namespace {

Context context_of(const VerifyInput& input, const recipe::RecipeIndex& recipes) {
  const fs::path& root = input.generation.prefix;
  const auto python = prefix::PythonLayout::of(input.target.packages);
  Context context{recipes,
                  root,
                  python ? root / python->program : fs::path(),
                  input.environment,
                  input.probe,
                  input.time_limit,
                  input.host,
                  input.judged,
                  input.skip,
                  reason_for_no_gpu(input.host),
                  nvidia::fit(input.target.needs, input.host.as_target()).verdict == nvidia::Verdict::warn};
  if (input.target.stack.empty() && context.no_gpu.empty()) context.no_gpu = "the environment has no GPU stack";
  if (input.target.host.cpu_only) context.no_gpu = "the target has 'gpus: none'";
  context.needs_nccl = input.needs_nccl;
  return context;
}

/// Lists the libraries for the probe, by the names that the lockfile has. A library inside a framework's wheel is given
/// by its path, and its directory is added to the search path in `probing`, since the framework searches there too.
GpuLibraries gpu_libraries(const lock::Target& target, const std::vector<Binary>& binaries, Context& probing) {
  GpuLibraries libraries;
  for (const lock::Part& part : target.stack) {
    for (const std::string& name : part.is_framework() ? Strings() : part.libraries) {
      libraries.emplace(nvidia::toolkit_stem(name), name);
    }
  }
  std::set<fs::path> directories;
  for (const Binary& binary : binaries) {
    const std::string stem = nvidia::toolkit_stem(binary.name());
    if (binary.framework.empty() || !contains(Strings{"nvrtc", "cublas", "cudnn", "nccl"}, stem)) continue;
    if (on_windows() && contains(binary.name(), ".alt.")) continue;  // This is NVRTC's second build.
    if (libraries.emplace(stem, binary.file.string()).second) directories.insert(binary.file.parent_path());
  }
  for (const fs::path& directory : directories) {
    binary::Loader::native().library_path.prepend(probing.environment, directory);
  }
  return libraries;
}

/// Returns the build of a framework that was locked for a GPU although it has no GPU code, or null for any other.
const recipe::Release* cpu_fallback_of(const lock::Part& part, const recipe::RecipeIndex& recipes) {
  const recipe::Recipe* recipe = recipes.framework(part.name);
  const auto version = python::Version::parse(part.version);
  if (recipe == nullptr || !version || part.packages.size() != 1) return nullptr;
  const auto found = std::ranges::find_if(recipe->releases, [&](const recipe::Release& build) {
    return build.is_cpu_fallback() && version->is_in(build.series) && contains(build.projects, part.packages.front());
  });
  return found != recipe->releases.end() ? &*found : nullptr;
}

/// Adds a warning to the `framework` check, since the lockfile has this CPU build on purpose.
Check with_caveat(const Check& imported, const Framework& framework, const recipe::Release& build) {
  if (imported.status != Status::passed) return imported;
  return conclude(imported.name,
                  {{Status::warning, Cause::cpu_only_build,
                    fmt::format("{} {} imports, but {}", framework.name, framework.version, build.fallback),
                    "If the CPU is enough, give the target 'gpus: none'."}},
                  "");
}

/// Imports the framework, and checks that the import has found the environment's own files.
Check check_framework(const Context& context, const Framework& framework, bool needs_cuda,
                      std::vector<ImportFailure>& failures) {
  const Import import = check_import(context, framework, needs_cuda);
  if (import.failure) failures.push_back(*import.failure);
  if (import.check.status == Status::skipped) return import.check;
  std::vector<Finding> findings = import.check.findings;
  if (findings.empty() && (!import.file.is_absolute() || !context.holds(import.file))) {
    findings.push_back({Status::failed, Cause::python_package_conflict,
                        fmt::format("'import {}' finds {}, outside the environment; check PYTHONPATH", framework.module,
                                    import.file.string()),
                        "Take its directory off PYTHONPATH."});
  }
  for (const fs::path& file : import.loaded) {
    if (nvidia::toolkit_stem(file.filename().native()).empty() || context.holds(file)) continue;
    findings.push_back(shadowed(context, Status::warning, framework.name + "'s " + file.filename().string(), file));
  }
  return conclude("framework", std::move(findings), import.check.detail);
}

/// Describes what the `imports` check is asked, which is all that may differ between two runs on one generation.
std::string describe(const ImportsToTry& imports) {
  Strings parts = imports.packages;
  for (const python::CodeImport& code : imports.code) parts.push_back(code.module + ":" + join(code.names, ","));
  return join(parts, " ");
}

/// Adds the checks of the GPU libraries, and of what they compute without a framework.
void check_stack(const VerifyInput& input, const prefix::FileManifest& file_manifest, Context& context,
                 Report& report) {
  const lock::Target& target = input.target;
  const std::vector<Binary> binaries = read_binaries(context.root, target, file_manifest, input.cache);
  const std::vector<const Binary*> judged = deciding(binaries, context.recipes, cuda_of(target));
  const Check architectures = check_architectures(context, judged, target.needs);
  Context probing = context;
  const GpuLibraries libraries = gpu_libraries(target, binaries, probing);

  WorkerPool pool(1);
  std::future<Answer> compiled;
  if (!context.memory->has("nvrtc")) {
    compiled = pool.submit([&libraries, probing] { return ask_nvrtc(probing, libraries); });
  }
  report.checks.push_back(recall_or_run(context, "libraries", [&] {
    context.usage->add_keyword(keyword::libraries);
    return check_libraries(context, target, input.unactivated, file_manifest, binaries);
  }));
  report.checks.push_back(architectures);
  report.checks.push_back(check_driver(context, target.needs, Status::warning));
  report.checks.push_back(
      recall_or_run(probing, "nvrtc", [&] { return check_nvrtc(probing, libraries, compiled.get()); }));
  report.missing_code = find_missing_code(context, judged);
  if (target.full_toolkit) {
    report.checks.push_back(recall_or_run(context, "nvcc", [&] { return check_nvcc(context, target); }));
  }
  std::ranges::move(check_gpus(probing, libraries), std::back_inserter(report.checks));
  context.learn_from(probing);
}

/// Adds the checks that run in the environment's Python.
void check_python_packages(const lock::Target& target, ImportsToTry imports, Context& context, Report& report) {
  const recipe::RecipeIndex& recipes = context.recipes;
  const auto add = [&](const std::vector<Check>& checks) {
    report.checks.insert(report.checks.end(), checks.begin(), checks.end());
  };
  for (const lock::Part& part : target.stack) {
    if (!part.is_framework()) continue;
    imports.tried.push_back(part.module);
    const recipe::Recipe* recipe = part.verify.empty() ? recipes.framework(part.name) : nullptr;
    const Framework framework{part.name, part.version, part.module, recipe != nullptr ? recipe->verify : part.verify};
    const recipe::Release* on_cpu = target.host.cpu_only ? nullptr : cpu_fallback_of(part, recipes);
    const Check imported = recall_or_run(context, "framework " + part.name, [&] {
      return check_framework(context, framework, !target.host.cpu_only && on_cpu == nullptr, report.import_failures);
    });
    if (on_cpu != nullptr) {
      add({with_caveat(imported, framework, *on_cpu),
           {"framework-gpu", Status::skipped, part.name + " has no GPU code", true}});
    } else {
      report.checks.push_back(imported);
      add(check_computations(context, framework, imported));
    }
  }
  const bool has_framework =
      std::any_of(target.stack.begin(), target.stack.end(), [](const lock::Part& part) { return part.is_framework(); });
  if (const auto python = prefix::PythonLayout::of(target.packages); python && !has_framework) {
    report.checks.push_back(recall_or_run(context, "python", [&] { return check_python(context, python->minor); }));
  }
  check_imports(context, imports, report);
}

/// Starts to watch the prefix, if that lets the next run recall the whole report. An update does not spend time on it.
std::optional<std::uint64_t> watch(const VerifyInput& input, const Report& report,
                                   const prefix::FileManifest& file_manifest, const prefix::Survey& checked) {
  if (!input.predecessor.empty() || input.deep || !report.findings().empty() || !checked.added.empty()) {
    return std::nullopt;
  }
  const fs::path& root = input.generation.prefix;
  const std::optional<std::uint64_t> state = prefix::start_watching(root, file_manifest);
  // The state must be that of the files which were checked.
  return state && prefix::survey(root, file_manifest) == checked ? state : std::nullopt;
}

}  // namespace

const Strings& skippable_checks() {
  static const Strings names{"libraries", "nvrtc",         "kernel",        "cublas", "cudnn",  "nccl",
                             "framework", "framework-gpu", "framework-xla", "nvcc",   "imports"};
  return names;
}

std::string run_probe(const Strings& arguments) {
  return fmt::format("{0}{1}{0}", answer_marker, to_json(nvidia::probe::answer(arguments)));
}

Report verify(const VerifyInput& input) {
  const lock::Target& target = input.target;
  const fs::path& root = input.generation.prefix;
  const ImportsToTry imports{named_packages(target, input.requirements), {}, input.code_imports};
  if (input.remembering == Remembering::recall) {
    if (std::optional<Report> report = recall_report(input, describe(imports))) return std::move(*report);
  }

  const auto file_manifest = prefix::FileManifest::read(root);
  const prefix::Survey survey = prefix::survey(root, file_manifest);
  Report report{{check_files(root, target, file_manifest, survey, input.deep)}};
  const bool is_damaged = report.checks.front().status == Status::failed;
  const auto memory = input.remembering == Remembering::none
                          ? std::make_shared<Memory>()
                          : std::make_shared<Memory>(input, file_manifest, survey,
                                                     input.remembering == Remembering::recall && !is_damaged);
  const recipe::RecipeIndex recipes = recipe::RecipeIndex::built_in();
  Context context = context_of(input, recipes);
  context.memory = memory;
  context.installed = std::make_shared<const logs::Installed>(describe_packages(root, target, file_manifest, recipes));
  check_stack(input, file_manifest, context, report);
  check_python_packages(target, imports, context, report);
  for (Check& check : report.checks) {
    if (check.needs_gpu && (target.stack.empty() || target.host.cpu_only)) check.applies = false;
  }
  const std::optional<std::uint64_t> watched =
      memory->is_complete() ? watch(input, report, file_manifest, survey) : std::nullopt;
  watched ? memory->save_with(report, describe(imports), *watched) : memory->save();
  return report;
}

}  // namespace gpuenv::verify
