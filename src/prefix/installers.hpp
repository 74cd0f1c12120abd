// The steps of `install`, one file each.
#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/conda/package.hpp"
#include "gpuenv/prefix/install.hpp"
#include "gpuenv/prefix/layout.hpp"
#include "linker.hpp"

namespace gpuenv::prefix {

struct Launcher {
  std::string path;
  std::string text;
};
/// For a line "name = module:function".
Launcher make_launcher(const std::string& entry_point, const fs::path& interpreter);

/// A package's record in conda-meta/, relative to the prefix.
std::string conda_meta_path(const lock::Package& package);
/// What can be worked out about a conda package on any thread, before its turn.
struct CondaPlan {
  struct File {
    conda::PackagePath listed;
    std::string path;  // in the prefix
    std::size_t member = 0;
  };

  store::Entry entry;
  std::vector<File> files;
  std::vector<Launcher> launchers;
  std::string record;
};
CondaPlan plan_conda_package(const fs::path& prefix, const lock::Package& package, store::Entry entry,
                             const std::optional<PythonLayout>& python);
void install_conda_package(Linker& linker, const lock::Package& package, CondaPlan plan);
/// `packages` are in dependency order. Shows what the scripts leave for the user, such as licences.
void run_post_link_scripts(Linker& linker, const std::vector<const lock::Package*>& packages,
                           const os::Environment& environment, Reporter& reporter);
void install_wheel(Linker& linker, const lock::Package& package, const store::Entry& entry, const PythonLayout& python);

void clear_executable_stacks(Linker& linker, const lock::Target& target);
void link_libpython(Linker& linker, const lock::Target& target);
void make_cuda_home(Linker& linker, const lock::Target& target, const EntryOf& entry_of);
/// Lets a Python that was started without activation find the same GPU libraries.
void add_startup_hook(Linker& linker, const lock::Target& target, const PythonLayout& python);
/// Makes Python take a lease on its generation, however it was started.
void add_lease_hook(Linker& linker, const PythonLayout& python);
/// Makes pip refuse to replace the GPU stack.
void add_pip_guard(Linker& linker, const lock::Target& target);

}  // namespace gpuenv::prefix
