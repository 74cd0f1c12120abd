#include "gpuenv/base/embedded.hpp"
#include "gpuenv/fetch/url.hpp"
#include "installers.hpp"

namespace gpuenv::prefix {

EmbeddedFiles embedded_files();

void add_startup_hook(Placer& placer, const lock::Target& target, const PythonLayout& python) {
  const fs::path home = cuda_home(placer.root());
  if (!fs::exists(home)) return;
  os::Environment variables{{"CUDA_HOME", home.string()}, {"CUDA_PATH", home.string()}};
  Value libraries = Value::map();
  for (const lock::Part& part : target.stack) {
    if (!part.is_framework()) continue;
    Strings paths;
    for (const std::string& name : part.libraries) {
      paths.push_back((fs::weakly_canonical(home / "lib64" / name)).string());
    }
    libraries.set(part.module, paths);
    for (const auto& [name, text] : part.env) variables[name] = expand_variables(text, variables);
  }
  if (libraries.members().empty()) return;
  for (const auto& [name, value] : target.env) variables[name] = value;

  // JSON without booleans or nulls is also Python.
  const Value settings =
      Value::map().set("prefix", placer.root().string()).set("libraries", libraries).set("variables", variables);
  const std::string hook = "# -*- coding: utf-8 -*-\n" + std::string(embedded_files().front().text) + "\n\ninstall(**" +
                           std::string(trim(to_json(settings))) + ")\n";
  placer.write(python.site_packages + "/_gpuenv_startup.py", hook);
  placer.write(python.site_packages + "/_gpuenv_startup.pth", "import _gpuenv_startup\n");
}

void add_pip_guard(Placer& placer, const lock::Target& target) {
  std::string constraints;
  for (const lock::Part& part : target.stack) {
    if (part.is_conda() || part.from == lock::Provider::archives) continue;
    for (const std::string& project : part.packages) {
      constraints += project + "==" + lock::find_package(target.packages, false, project)->version + "\n";
    }
    for (const std::string& constraint : part.constraints) constraints += constraint + "\n";
  }
  if (constraints.empty()) return;
  const std::string file = "etc/gpuenv/constraints.txt";
  placer.write(file, "# The GPU stack. To change it, edit the manifest and run gpuenv create.\n" + constraints);
  // As a URL, since pip splits this value at spaces.
  placer.write("pip.conf", "[install]\nconstraint = " + fetch::file_url(placer.root() / file) + "\n");
}

}  // namespace gpuenv::prefix
