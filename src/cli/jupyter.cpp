// Defines the command `jupyter`, which registers or removes an environment's Jupyter kernel.
#include "gpuenv/workflow/jupyter.hpp"
#include "options.hpp"

namespace gpuenv::cli {
namespace {

int run_jupyter(const Invocation& invocation) {
  const bool removes = invocation.arguments.has("--remove");
  const workflow::EnvironmentChoice given = environment_choice(invocation.arguments);
  const auto [name, kernel, directory] = removes ? workflow::remove_kernel(given, invocation.settings)
                                                 : workflow::register_kernel(given, invocation.settings);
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
          "Register an environment as a Jupyter kernel, which follows its updates",
          {name_argument(),
           env_option(),
           {"--remove", "", "Remove the environment's kernel instead of registering it"},
           json_option()},
          {"gpuenv jupyter tf25"},
          run_jupyter};
}

}  // namespace gpuenv::cli
