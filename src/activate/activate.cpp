#include "gpuenv/activate/activate.hpp"

#include "gpuenv/os/system.hpp"
#include "gpuenv/prefix/layout.hpp"
#include "job_caches.hpp"
#include "undo.hpp"

namespace gpuenv::activate {
namespace {

constexpr std::chrono::seconds script_time_limit{30};

void prepend(os::Environment& environment, const std::string& name, const fs::path& directory) {
  std::string& value = environment[name];
  value = directory.string() + (value.empty() ? "" : ":" + value);
}

/// For a full toolkit. conda's own bin/nvcc does not see cuDNN or the wheels' headers, so CUDA_HOME's comes first.
void add_compilers(const fs::path& root, os::Environment& environment) {
  const fs::path cuda = prefix::cuda_home(root);
  prepend(environment, "PATH", cuda / "bin");
  environment["CUDAToolkit_ROOT"] = cuda.string();
  environment["CUDACXX"] = (cuda / "bin/nvcc").string();
  environment["CUDAHOSTCXX"] = (root / "bin/g++").string();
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

/// Packages' scripts misbehave under dash and `set -u`, and leak variables. So they run in a bash of
/// their own, and only what they export is taken over.
void apply_package_scripts(const fs::path& prefix, os::Environment& environment, Reporter& reporter) {
  const Strings scripts = files_in(prefix / "etc/conda/activate.d", ".sh");
  if (scripts.empty()) return;
  constexpr const char* program = R"(
    /usr/bin/env -0; printf '\0'
    _gpuenv_source() { . "$_gpuenv_script"; }
    for _gpuenv_script in "$@"; do _gpuenv_source >&2; set +eu; done
    /usr/bin/env -0)";
  os::Command command{{"bash", "--norc", "--noprofile", "-c", program, "bash"}, environment, {}, script_time_limit};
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

}  // namespace

os::Environment activated(const prefix::Generation& generation, const os::Environment& current, Reporter& reporter) {
  const os::Environment before = deactivated(current);
  const fs::path& root = generation.prefix;
  os::Environment after = before;
  after[name_variable] = generation.name;
  after[prefix_variable] = after["CONDA_PREFIX"] = root.string();
  after["PYTHONNOUSERSITE"] = "1";
  after.erase("PYTHONHOME");
  after.emplace("PATH", "/usr/local/bin:/usr/bin:/bin");

  if (const fs::path cuda = prefix::cuda_home(root); fs::exists(cuda / "version.json")) {
    after["CUDA_HOME"] = after["CUDA_PATH"] = cuda.string();
    prepend(after, "PATH", cuda / "bin");
    // WSL's loader cache knows libcuda.so.1, but not the libcuda.so that cuDNN 8 asks for.
    if (const auto driver = os::wsl_driver_directory()) prepend(after, "LD_LIBRARY_PATH", *driver);
    prepend(after, "LD_LIBRARY_PATH", cuda / "lib64");
  }
  prepend(after, "PATH", root / "bin");
  if (fs::exists(prefix::cuda_home(root) / "targets")) add_compilers(root, after);

  for (const std::string& file : files_in(root / "etc/conda/env_vars.d", ".json")) {
    for (const auto& [name, value] : parse_json(os::read_file(file), file).text_map()) after[name] = value;
  }
  apply_package_scripts(root, after, reporter);
  for (const auto& [name, text] : generation.recipe_env) after[name] = os::expand_variables(text, after);
  for (const auto& [name, value] : generation.env) after[name] = value;
  add_job_caches(after);
  note_undo(before, after);
  return after;
}

}  // namespace gpuenv::activate
