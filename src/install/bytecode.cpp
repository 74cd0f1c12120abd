#include "bytecode.hpp"

#include <algorithm>

#include "gpuenv/os/directories.hpp"
#include "gpuenv/prefix/layout.hpp"

namespace gpuenv::install {

BytecodeExchange::BytecodeExchange(const InstallPlan& plan, PackageSource& packages) : plan_(plan) {
  const lock::Target& target = plan.request.target();
  const auto python = prefix::PythonLayout::of(target.packages);
  if (plan.existing || plan.request.is_standalone() || !python) return;
  python_minor_ = python->minor;
  for (const lock::Package& package : target.packages) {
    directories_[package.file] =
        packages.store().bytecode_directory(packages.entry_of(package, target)) / python_minor_;
  }
}

void BytecodeExchange::prepare() const {
  if (plan_.request.mode != Mode::update) {
    for (const auto& [file, directory] : directories_) os::remove_tree(directory);
    return;
  }
  const auto python = prefix::PythonLayout::of(plan_.before);
  if (directories_.empty() || !python || python->minor != python_minor_) return;
  // A package that gpuenv builds may have had other content under the same name.
  prefix::BytecodeDirectories same;
  for (const lock::Package& package : plan_.request.target().packages) {
    const auto is_same = [&](const lock::Package& old) {
      return old.file == package.file && old.sha256 == package.sha256;
    };
    if (!package.is_built() && std::ranges::any_of(plan_.before, is_same)) {
      same[package.file] = directories_.at(package.file);
    }
  }
  try {
    if (!same.empty()) {
      prefix::save_bytecode(plan_.replaced, prefix::FileManifest::read(plan_.replaced), same, plan_.link_mode);
    }
  } catch (const Error&) {
    os::check_interrupt();  // Otherwise that generation is damaged, or has been collected.
  }
}

void BytecodeExchange::restore(const fs::path& root) const {
  if (directories_.empty()) return;
  prefix::restore_bytecode(root, prefix::FileManifest::read(root), directories_, plan_.link_mode);
}

void BytecodeExchange::save(const fs::path& root) const {
  if (directories_.empty()) return;
  prefix::save_bytecode(root, prefix::FileManifest::read(root), directories_, plan_.link_mode);
}

void compile_bytecode(const fs::path& root, const lock::Target& target, const os::Environment& environment,
                      Reporter& reporter) {
  const prefix::PythonLayout python = prefix::PythonLayout::of(target.packages).value();
  reporter.note("Compiling bytecode");
  os::Command command{{(root / python.program).string(), "-E", "-m", "compileall", "-q"}, environment};
  if (!python.minor.starts_with("2.")) command.arguments.emplace_back("-j0");
  command.arguments.push_back((root / python.site_packages).parent_path().string());
  // Status 1 is not a failure, since packages hold files that are not meant to compile.
  if (const os::Outcome outcome = os::run(command); outcome.crashed() || outcome.status > 1) {
    throw Error(Failure::other, "compiling bytecode " + outcome.ending()).with_details(last_lines(outcome.errors, 5));
  }
}

}  // namespace gpuenv::install
