#include "gpuenv/manifest/manifest.hpp"
#include "gpuenv/os/user_files.hpp"
#include "gpuenv/prefix/layout.hpp"
#include "shared.hpp"

namespace gpuenv::cli {
namespace {

fs::path kernels_directory(const os::Environment& environment) {
  if (const fs::path own = os::lookup(environment, "JUPYTER_DATA_DIR"); !own.empty()) return own / "kernels";
  const fs::path data = os::lookup(environment, "XDG_DATA_HOME");
  return (data.is_absolute() ? data : fs::path(os::lookup(environment, "HOME")) / ".local/share") / "jupyter/kernels";
}

void require_ipykernel(const prefix::Generation& generation) {
  const auto python = prefix::PythonLayout::of(generation.read_target().packages);
  if (python && fs::exists(generation.prefix / python->site_packages / "ipykernel")) return;
  throw Error(Failure::input, generation.name + " has no ipykernel")
      .with_hint("run 'gpuenv add ipykernel' in its project");
}

int run_jupyter(const Invocation& invocation) {
  const bool removes = invocation.arguments.has("--remove");
  std::string name = invocation.arguments.value("NAME");
  // A kernel may outlive its environment.
  if (!removes || !manifest::is_valid_name(name)) {
    const prefix::Generation generation = named_environment(invocation, name);
    if (!removes) require_ipykernel(generation);
    name = generation.name;
  }
  const std::string kernel = "gpuenv-" + lower(name);
  const fs::path directory = kernels_directory(invocation.settings.environment) / kernel;
  if (removes) {
    if (!fs::remove(directory / "kernel.json")) throw Error(Failure::input, "there is no kernel " + kernel);
    std::error_code not_empty;
    fs::remove(directory, not_empty);  // a user may have put a logo there
  } else {
    Value spec = Value::map().set("argv", Strings{os::own_program().string(), "run", "-n", name, "--", "python", "-m",
                                                  "ipykernel_launcher", "-f", "{connection_file}"});
    spec.set("display_name", name + " (gpuenv)")
        .set("language", "python")
        .set("env", TextMap{{"GPUENV_HOME", invocation.settings.home.string()}});
    os::save_file(directory / "kernel.json", to_json(spec.set("metadata", Value::map().set("debugger", true))));
  }
  if (invocation.json()) {
    print_json(Value::map().set("name", name).set("kernel", kernel).set("folder", directory.string()));
  } else {
    print((removes ? "Removed the kernel " : "Registered the kernel ") + kernel + "\n");
  }
  return 0;
}

}  // namespace

Command jupyter_command() {
  return {"jupyter",
          "Register a Jupyter kernel that starts activated, and follows updates",
          {name_argument(), {"--remove", "", "Remove the kernel"}, json_option()},
          {"gpuenv jupyter tf25"},
          run_jupyter};
}

}  // namespace gpuenv::cli
