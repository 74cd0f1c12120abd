#include "circumstances.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/os/process.hpp"
#include "gpuenv/os/process_id.hpp"
#include "gpuenv/prefix/layout.hpp"
#include "usage.hpp"

namespace gpuenv::verify {
namespace {

/// Tells whether a variable only describes the terminal, the shell or the login, or is one of gpuenv's own. Any other
/// one counts, since a package may read it.
bool is_incidental(const std::string& name) {
  static const Strings patterns = words(
      "_ PWD OLDPWD SHLVL PS1 PROMPT LINES COLUMNS TERM* COLORTERM LS_COLORS SSH_* TMUX* STY WINDOW WINDOWID "
      "XDG_SESSION_* VSCODE_* WT_SESSION GPUENV_* _GPUENV_* =*");
  return std::ranges::any_of(patterns, [&](const std::string& pattern) { return glob_matches(pattern, name); });
}

std::string text_of(const std::optional<NumericVersion>& version) {
  return version ? version->str() : "";
}

Value describe(const nvidia::TargetHost& host) {
  Strings gpus;
  for (const nvidia::Gpu& gpu : host.gpus) gpus.push_back(gpu.str());
  return Value::list()
      .push(text_of(host.glibc))
      .push(text_of(host.driver))
      .push(gpus)
      .push(host.cpu_only)
      .push(host.wsl);
}

/// Describes the variables, and the directories of libraries that they name outside the generation.
Value describe(const os::Environment& environment, const std::string& generation) {
  Value variables = Value::map();
  for (const auto& [name, value] : environment) {
    if (!is_incidental(name)) variables.set(name, replace_all(value, generation, ""));
  }
  Strings states;
  for (const fs::path& directory : prefix::Layout::native().loader().library_path.directories(environment)) {
    if (!contains(directory.native(), generation)) states.push_back(state_of(directory));
  }
  return Value::list().push(std::move(variables)).push(states);
}

}  // namespace

std::string circumstances_of(const VerifyInput& input) {
  const nvidia::HostFacts& host = input.host;
  Value all = Value::list().push(state_of(os::own_program())).push(os::ProcessId::self().descendants().str());
  all.push(state_of("/etc/ld.so.cache")).push(input.generation.prefix.parent_path().string());
  all.push(describe(host.as_target())).push(text_of(host.cuda)).push(text_of(host.kernel_driver)).push(host.problem);
  all.push(describe(input.judged)).push(input.target.host.cpu_only).push(input.target.full_toolkit).push(input.skip);
  for (const lock::Part& part : input.target.stack) {
    all.push(Strings{part.name, part.version, part.module, part.verify}).push(part.packages).push(part.libraries);
  }
  all.push(input.target.env).push(input.generation.recipe_env);
  const std::string generation = input.generation.prefix.filename().string();
  all.push(describe(input.environment, generation)).push(describe(input.unactivated, generation));
  return Sha256::of(to_json(all)).hex();
}

}  // namespace gpuenv::verify
