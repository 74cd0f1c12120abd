#include "finishing.hpp"

#include <fmt/core.h>

#include "gpuenv/activate/fixed.hpp"
#include "gpuenv/os/umask.hpp"
#include "gpuenv/prefix/install.hpp"
#include "gpuenv/prefix/layout.hpp"
#include "gpuenv/registry/credentials.hpp"

namespace gpuenv::workflow {
namespace {

fs::path unfinished_mark(const fs::path& prefix) {
  return prefix::records_directory(prefix) / "unfinished";
}

}  // namespace

InstallStyle InstallStyle::of(const std::optional<prefix::Generation>& replaced, const os::Environment& environment) {
  const prefix::Installation before = replaced ? prefix::read_installation(replaced->prefix) : prefix::Installation();
  const std::string mode = os::lookup(environment, "GPUENV_LINK");
  return {mode.empty() ? before.copied : mode == "copy", before.compiled};
}

void install_target(const prefix::Generation& generation, const lock::Target& target, const prefix::EntryOf& entry_of,
                    InstallStyle style, const Settings& settings, Reporter& reporter) {
  reporter.note("Installing " + counted(target.packages.size(), "package"));
  os::Environment environment = registry::without_secrets(activate::deactivated(settings.environment));
  if (style.copy) environment["GPUENV_LINK"] = "copy";
  prefix::install(generation.prefix, target, entry_of, environment, reporter);
  if (style.compile) compile_bytecode(generation, target, settings, reporter);
}

void remember(const fs::path& prefix, bool prefix::Installation::*flag) {
  prefix::Installation installation = prefix::read_installation(prefix);
  try {
    if (!std::exchange(installation.*flag, true)) prefix::write_installation(prefix, installation);
  } catch (const std::exception&) {
    return;  // a read-only home
  }
}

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
  remember(root, &prefix::Installation::compiled);
}

void write_interpreter(const prefix::Generation& generation, const lock::Target& target, const Settings& settings) {
  if (!prefix::PythonLayout::of(target.packages)) return;
  const fs::path file = prefix::interpreter_of(generation);
  const std::string text =
      std::string(prefix::interpreter_header) + fmt::format(R"script(export GPUENV_HOME={0}
test -x {1} && exec {1} run -n {2} -- python "$@"
exec "$(readlink -f "$GPUENV_HOME/envs/{2}/current")/bin/python" "$@"
)script",
                                                            shell_quote(settings.home.string()),
                                                            shell_quote(os::own_program().string()), generation.name);
  try {
    const std::optional<std::string> old = os::try_read_file(file);
    if (old != text && (!os::status_of(file) || old.value_or("").starts_with(prefix::interpreter_header))) {
      os::replace_file_by(
          file, [&](os::File& out) { out.write(text); }, os::Access::writable_program);
    }
  } catch (const std::exception&) {
    return;  // a read-only home
  }
}

StandalonePrefix::StandalonePrefix(prefix::Generation generation, const lock::Lockfile& lock)
    : generation_(std::move(generation)), existed_(fs::exists(generation_.prefix)) {
  const fs::path& root = generation_.prefix;
  prefix::require_usable_path(root);
  const os::OwnUmask umask;
  for (const fs::path& builder : os::list_if_readable(unfinished_mark(root))) {
    if (os::is_orphaned(builder)) continue;
    throw Error(Failure::input, "another gpuenv may still be installing into " + root.string())
        .with_hint("wait for it; or, if it has ended, remove that directory");
  }
  if (fs::exists(unfinished_mark(root))) empty();
  if (existed_ && (!fs::is_directory(root) || !fs::is_empty(root))) {
    throw Error(Failure::input, root.string() + " is not an empty folder")
        .with_hint("such a prefix is not updated in place; remove it first");
  }
  os::ScopedDirectory::temporary(unfinished_mark(root)).keep();
  os::write_file(prefix::records_directory(root) / "gpuenv.lock", lock::format_lockfile(lock));
}

StandalonePrefix::~StandalonePrefix() {
  if (finished_) return;
  empty();
  if (!existed_) os::remove_tree(generation_.prefix);
}

void StandalonePrefix::empty() const {
  const fs::path records = prefix::records_directory(generation_.prefix);
  for (const fs::path& path : os::list_if_readable(generation_.prefix)) {
    if (path != records) os::remove_tree(path);
  }
  os::remove_tree(records);  // last, since it has the mark
}

bool StandalonePrefix::is_finished(const fs::path& prefix) {
  return fs::exists(prefix::records_directory(prefix) / "gpuenv.lock") && !fs::exists(unfinished_mark(prefix));
}

void StandalonePrefix::finish(Reporter& reporter) {
  const os::OwnUmask umask;
  os::write_file(generation_.prefix / "activate.sh", activate::activation_script(generation_, reporter));
  os::File::open(generation_.prefix).sync_filesystem();
  fs::remove_all(unfinished_mark(generation_.prefix));
  finished_ = true;
}

}  // namespace gpuenv::workflow
