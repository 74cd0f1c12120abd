#include "finishing.hpp"

#include <fmt/core.h>

#include "gpuenv/activate/fixed.hpp"
#include "gpuenv/prefix/install.hpp"
#include "gpuenv/prefix/layout.hpp"

namespace gpuenv::workflow {
namespace {

fs::path unfinished_mark(const fs::path& prefix) {
  return prefix::records_folder(prefix) / "unfinished";
}

}  // namespace

void compile_bytecode(const prefix::Generation& generation, const lock::Target& target, const Settings& settings,
                      Reporter& reporter) {
  const auto python = prefix::PythonLayout::of(target.packages);
  if (!python) return;
  reporter.note("Compiling bytecode");
  const fs::path& root = generation.prefix;
  os::Command command{{(root / python->program).string(), "-E", "-m", "compileall", "-q"},
                      activate::deactivated(settings.environment)};
  if (!python->minor.starts_with("2.")) command.arguments.emplace_back("-j0");
  command.arguments.push_back((root / python->site_packages).parent_path().string());
  // Packages hold files that are not meant to compile, which gives status 1.
  if (const os::Outcome outcome = os::run(command); outcome.signal != 0 || outcome.status > 1) {
    throw Error(Failure::other, "compiling bytecode " + outcome.ending()).with_details(last_lines(outcome.errors, 5));
  }
}

void write_interpreter(const prefix::Generation& generation, const lock::Target& target, const Settings& settings) {
  if (!prefix::PythonLayout::of(target.packages)) return;
  const fs::path file = prefix::interpreter_of(generation);
  const std::string text =
      fmt::format(R"script(#!/bin/sh
# The Python of this environment's current generation, for editors.
export GPUENV_HOME={0}
test -x {1} && exec {1} run -n {2} -- python "$@"
exec "$(readlink -f "$GPUENV_HOME/envs/{2}/current")/bin/python" "$@"
)script",
                  shell_quote(settings.home.string()), shell_quote(os::own_program().string()), generation.name);
  try {
    if (os::try_read_file(file) != text) {
      os::replace_file_by(
          file, [&](os::File& out) { out.write(text); }, os::Access::writable_program);
    }
  } catch (const std::exception&) {
    return;  // a read-only home
  }
}

OwnPrefix::OwnPrefix(prefix::Generation generation, const lock::Lock& lock)
    : generation_(std::move(generation)), existed_(fs::exists(generation_.prefix)) {
  const fs::path& root = generation_.prefix;
  prefix::require_usable_path(root);
  if (fs::exists(unfinished_mark(root))) empty();
  if (existed_ && (!fs::is_directory(root) || !fs::is_empty(root))) {
    throw Error(Failure::input, root.string() + " is not an empty folder")
        .with_hint("such a prefix is not updated in place; remove it first");
  }
  fs::create_directories(unfinished_mark(root));
  os::write_file(prefix::records_folder(root) / "gpuenv.lock", lock::format_lock(lock));
}

OwnPrefix::~OwnPrefix() {
  if (finished_) return;
  empty();
  if (!existed_) os::remove_tree(generation_.prefix);
}

void OwnPrefix::empty() const {
  const fs::path records = prefix::records_folder(generation_.prefix);
  for (const fs::path& path : os::list_folder(generation_.prefix)) {
    if (path != records) os::remove_tree(path);
  }
  os::remove_tree(records);  // last, since it has the mark
}

bool OwnPrefix::is_finished(const fs::path& prefix) {
  return fs::exists(prefix::records_folder(prefix) / "gpuenv.lock") && !fs::exists(unfinished_mark(prefix));
}

void OwnPrefix::finish(Reporter& reporter) {
  os::write_file(generation_.prefix / "activate.sh", activate::activation_script(generation_, reporter));
  os::File::open(generation_.prefix).sync_filesystem();
  fs::remove(unfinished_mark(generation_.prefix));
  finished_ = true;
}

}  // namespace gpuenv::workflow
