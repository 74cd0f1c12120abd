#include "gpuenv/activate/activate.hpp"

#include "gpuenv/activate/expansion.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/os/standard_paths.hpp"
#include "gpuenv/os/system.hpp"
#include "gpuenv/prefix/layout.hpp"
#include "job_caches.hpp"

namespace gpuenv::activate {
namespace {

constexpr std::chrono::seconds script_time_limit{30};

void add_cuda_home(const fs::path& home, const prefix::Layout& layout, os::Environment& environment) {
  environment["CUDA_HOME"] = environment["CUDA_PATH"] = home.string();
  layout.program_path.prepend(environment, home / layout.cuda().bin);
  const binary::PathVariable& library_path = layout.loader().library_path;
  // WSL's loader cache knows libcuda.so.1, but not the libcuda.so that cuDNN 8 asks for.
  if (const auto driver = os::wsl_driver_directory()) library_path.prepend(environment, *driver);
  library_path.prepend(environment, home / layout.cuda().lib);
}

/// Sets up a full toolkit. conda's own nvcc does not see cuDNN or the wheels' headers, so CUDA_HOME's comes first.
void add_compilers(const fs::path& root, const prefix::Layout& layout, os::Environment& environment) {
  const fs::path home = prefix::cuda_home(root);
  layout.program_path.prepend(environment, home / layout.cuda().bin);
  environment["CUDAToolkit_ROOT"] = home.string();
  environment["CUDACXX"] = (home / layout.cuda().nvcc).string();
  environment["CUDAHOSTCXX"] = (root / layout.cxx_compiler).string();
}

Strings files_in(const fs::path& directory, std::string_view extension) {
  Strings files;
  for (const fs::path& file : os::list_directory(directory)) {
    if (file.extension() == extension) files.push_back(file.string());
  }
  return files;
}

os::Environment parse_dump(std::string_view dump) {
  os::Environment environment;
  for (const std::string& assignment : split(dump, '\0')) environment.emplace(cut(assignment, "="));
  return environment;
}

/// Applies the conda packages' activation scripts. They misbehave under dash and `set -u`, and leak variables, so they
/// run in a bash of their own. That shell prints its environment before and after them, and only the difference is
/// taken over.
void apply_package_scripts(const fs::path& root, const prefix::Layout& layout, os::Environment& environment,
                           Reporter& reporter) {
  const Strings scripts = files_in(root / "etc/conda/activate.d", layout.script_extension);
  if (scripts.empty()) return;
  constexpr const char* program = R"(
    /usr/bin/env -0; printf '\0'
    _gpuenv_source() { . "$_gpuenv_script"; }
    for _gpuenv_script in "$@"; do _gpuenv_source >&2; set +eu; done
    /usr/bin/env -0)";
  os::Command command{
      {layout.script_shell, "--norc", "--noprofile", "-c", program, "bash"}, environment, {}, script_time_limit};
  command.arguments.insert(command.arguments.end(), scripts.begin(), scripts.end());
  command.environment.erase("BASH_ENV");
  const os::Outcome outcome = os::run(command);
  const auto [first_dump, second_dump] = cut(outcome.output, std::string_view("\0\0", 2));
  if (!outcome.ok() || second_dump.empty()) {
    reporter.warn("the packages' activation scripts are skipped, since they " + outcome.ending() +
                  " before their end\n" + join(last_lines(outcome.errors, 5), "\n"));
    return;
  }
  const os::Environment after = parse_dump(second_dump);
  for (const std::string& name : changed_names(parse_dump(first_dump), after)) {
    if (contains(Strings{"_", "PWD", "OLDPWD", "SHLVL", "PS1"}, name) || !is_word(name, "_")) continue;
    if (after.contains(name)) {
      environment[name] = after.at(name);
    } else {
      environment.erase(name);
    }
  }
}

void add_project(const ProjectVariables& project, const prefix::Layout& layout, os::Environment& environment) {
  environment["GPUENV_PROJECT"] = project.directory.string();
  set_expanded(project.vars, environment);
  for (auto directory = project.path.rbegin(); directory != project.path.rend(); ++directory) {
    layout.program_path.prepend(
        environment, (project.directory / expanded(*directory, environment) / "x").lexically_normal().parent_path());
  }
}

}  // namespace

os::Environment activated(const prefix::Generation& generation, const os::Environment& current, Reporter& reporter,
                          const ProjectVariables& project) {
  const os::Environment before = deactivated(current);
  const fs::path& root = generation.prefix;
  os::Environment after = before;
  after[name_variable] = generation.name;
  after[prefix_variable] = after["CONDA_PREFIX"] = root.string();
  after["PYTHONNOUSERSITE"] = "1";
  after.erase("PYTHONHOME");

  const prefix::Layout& layout = prefix::Layout::native();
  const fs::path cuda = prefix::cuda_home(root);
  after.emplace(layout.program_path.name, "/usr/local/bin:" + os::default_search_path());
  if (fs::exists(cuda / layout.cuda().version_file)) add_cuda_home(cuda, layout, after);
  layout.program_path.prepend(after, root / layout.bin);
  if (fs::exists(cuda / layout.cuda().targets)) add_compilers(root, layout, after);

  for (const std::string& file : files_in(root / "etc/conda/env_vars.d", ".json")) {
    for (const auto& [name, value] : parse_json(os::read_file(file), file).text_map()) after[name] = value;
  }
  apply_package_scripts(root, layout, after, reporter);
  for (const auto& [name, text] : generation.recipe_env) after[name] = os::expand_variables(text, after);
  for (const auto& [name, value] : generation.env) after[name] = value;
  if (!project.directory.empty()) add_project(project, layout, after);
  add_job_caches(after);
  note_undo(before, after);
  return after;
}

}  // namespace gpuenv::activate
