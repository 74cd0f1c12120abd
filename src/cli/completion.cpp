// Completion and the man page, both from the commands' own descriptions.
#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/workflow/project.hpp"
#include "shared.hpp"

namespace gpuenv::cli {
namespace {

/// Each asks `gpuenv __complete`, and offers files when that has no answer.
const TextMap& scripts() {
  static const TextMap all{{"bash", R"script(_gpuenv() {
  mapfile -t COMPREPLY < <(gpuenv __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _gpuenv gpuenv
)script"},
                           {"zsh", R"script(#compdef gpuenv
_gpuenv() {
  local -a found
  found=(${(f)"$(gpuenv __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _gpuenv ]]; then _gpuenv; else compdef _gpuenv gpuenv; fi
)script"},
                           {"fish", R"script(function __gpuenv_complete
  set -l current (commandline -ct)
  gpuenv __complete (commandline -opc)[2..] "$current" 2>/dev/null | string match '*'
  or __fish_complete_path "$current"
end
complete -c gpuenv -f -a '(__gpuenv_complete)'
)script"}};
  return all;
}

int run_completion(const Invocation& invocation) {
  const std::string shell = invocation.arguments.value("SHELL");
  if (!scripts().contains(shell)) throw Error(Failure::input, "name a shell: bash, zsh or fish");
  print(scripts().at(shell));
  return 0;
}

Strings values_for(const Command& command, const Option& option, const fs::path& home) {
  if (option.names == "SHELL") return {"bash", "zsh", "fish"};
  if (option.value == "SHELL") return {"bash", "zsh", "sh", "fish", "tcsh", "powershell"};
  if (option.value == "FORMAT") return split(replace_all(option.help, " ", ""), ',');
  if (option.value == "CHECK") return verify::skippable_checks();
  if (option.names == "FRAMEWORK") return recipe::RecipeIndex::built_in().framework_names();
  if (option.names == "ACTION") return {"set", "unset", "mirror"};
  const bool is_environment = option.names == "NAME" || option.names == "-n,--name";
  return is_environment && command.name != "config" ? prefix::Environments(home).names() : Strings();
}

Strings candidates(const std::vector<Command>& commands, const Strings& words, const fs::path& home) {
  Strings found;
  for (const Command& command : commands) {
    if (words.size() == 1) found.push_back(command.name);
    if (words.size() == 1 || command.name != words.front() || contains(Strings(words.begin(), words.end() - 1), "--")) {
      continue;
    }
    for (const Option& option : command.options) {
      if (!option.value.empty() && contains(split(option.names, ','), words[words.size() - 2])) {
        return values_for(command, option, home);
      }
      if (option.names.starts_with('-') && words.back().starts_with('-')) {
        found.push_back(split(option.names, ',').back());
      }
    }
    const auto positional = std::find_if(command.options.begin(), command.options.end(),
                                         [](const Option& each) { return !each.names.starts_with('-'); });
    if (found.empty() && positional != command.options.end()) found = values_for(command, *positional, home);
  }
  return found;
}

std::string roff(std::string_view text) {
  return "\\&" + replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
}

}  // namespace

void print_completions(const std::vector<Command>& commands, const Strings& words, const fs::path& home) {
  for (const std::string& candidate : words.empty() ? Strings() : candidates(commands, words, home)) {
    if (candidate.starts_with(words.back())) print(candidate + "\n");
  }
}

void print_manual(const std::vector<Command>& commands) {
  std::string page = R"(.TH GPUENV 1 "" gpuenv
.SH NAME
gpuenv \- make GPU deep-learning environments that fit the machine
.SH SYNOPSIS
.B gpuenv
.I command
.RI [ options ]
.SH DESCRIPTION
A short gpuenv.yaml says what is wanted.
.B gpuenv create
chooses versions that fit the driver and the GPUs, pins them in gpuenv.lock,
installs them and checks that they compute.
.SH COMMANDS
)";
  for (const Command& command : commands) {
    page += fmt::format(".SS {}\n{}.\n", command.name, roff(command.summary));
    for (const Option& option : command.options) {
      page += fmt::format(".TP\n\\fB{}\\fR{}\n{}\n", roff(replace_all(option.names, ",", ", ")),
                          option.value.empty() ? "" : " \\fI" + option.value + "\\fR", roff(option.help));
    }
    for (const std::string& example : command.examples) page += ".IP\n$ " + roff(example) + "\n";
  }
  print(page + R"(.SH ENVIRONMENT
.TP
.B GPUENV_HOME
Where the store and the environments are; by default ~/.local/share/gpuenv.
.TP
.BI GPUENV_SOURCE_ NAME
The address of a source, such as PYPI or CONDA_FORGE.
.TP
.B GPUENV_TARGET
The default of \-\-target.
.SH EXIT STATUS
0 success, 1 other failure, 2 bad usage or input, 3 no solution, 4 download or
integrity, 5 stale lock, 6 verification failed, 7 no GPU although one is
required, 125 to 127 failures of run, 130 interrupted.
.SH SEE ALSO
The manual in share/doc/gpuenv, under the prefix that gpuenv is installed in.
)");
}

Command completion_command() {
  return {"completion",
          "Print the code that completes gpuenv's commands in a shell",
          {{"SHELL", "", "bash, zsh or fish"}},
          {"source <(gpuenv completion bash)"},
          run_completion};
}

}  // namespace gpuenv::cli
