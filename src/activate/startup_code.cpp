// The last step is defined as a function before the user's files run, so that their aliases cannot change it.
#include "startup_code.hpp"

#include "gpuenv/base/text.hpp"

namespace gpuenv::activate {
namespace {

// Many themes build PS1 anew before each prompt. In bash and zsh, a hook after theirs puts the name back.
constexpr std::string_view bash_code = R"sh(
eval "$("$_GPUENV_SHELL_PROGRAM" __shell begin sh)"
_gpuenv_finish() {
  unset -f _gpuenv_finish
  eval "$("$_GPUENV_SHELL_PROGRAM" __shell finish sh)"
  local hook='case ${GPUENV_NAME:+.$PS1} in "" | *"($GPUENV_NAME) "*) ;; *) PS1="($GPUENV_NAME) $PS1" ;; esac'
  if [[ -z ${PROMPT_COMMAND[*]-} ]] || ! (PROMPT_COMMAND=) 2>/dev/null; then
    return 0
  elif [[ -n ${PROMPT_COMMAND[1]+set} ]]; then
    PROMPT_COMMAND+=("$hook")
  else
    PROMPT_COMMAND+=$'\n'$hook
  fi
}
if [[ -e ~/.bashrc ]]; then . ~/.bashrc; fi
_gpuenv_finish
)sh";

// This file is .zshenv. It gives ZDOTDIR back at once, so zsh itself reads the other files, and they put the history
// and the completion cache where they always do. `sched` runs the last step just before the first prompt, and unlike
// a hook it cannot be lost when an rc file assigns to precmd_functions.
constexpr std::string_view zsh_code = R"sh(
eval "$("$_GPUENV_SHELL_PROGRAM" __shell begin sh)"
_gpuenv_prompt() {
  [[ -z ${GPUENV_NAME-} || $PS1 == *"($GPUENV_NAME) "* ]] || PS1="($GPUENV_NAME) $PS1"
}
_gpuenv_finish() {
  unset -f _gpuenv_finish
  eval "$("$_GPUENV_SHELL_PROGRAM" __shell finish sh)"
  precmd_functions+=(_gpuenv_prompt)
}
if [[ -r ${ZDOTDIR-$HOME}/.zshenv ]]; then source "${ZDOTDIR-$HOME}/.zshenv"; fi
if [[ -o interactive ]] && zmodload zsh/sched; then sched +0 _gpuenv_finish; else _gpuenv_finish; fi
)sh";

// The Korn shells have a file of their own for when ENV is not set. `command` keeps an error in the user's file from
// ending this one. ksh93 sets its default prompt only after this file, which is too late.
constexpr std::string_view posix_code = R"sh(
eval "$("$_GPUENV_SHELL_PROGRAM" __shell begin sh)"
_gpuenv_finish() {
  unset _gpuenv_file
  if [ -z "${PS1+set}" ]; then
    if [ "$(command -p id -u)" = 0 ]; then PS1='# '; else PS1='$ '; fi
  fi
  eval "$("$_GPUENV_SHELL_PROGRAM" __shell finish sh)"
}
case ${KSH_VERSION-} in
  '') _gpuenv_file= ;;
  *MIRBSD*) _gpuenv_file=$HOME/.mkshrc ;;
  *) _gpuenv_file=$HOME/.kshrc ;;
esac
if [ -n "${ENV-}" ]; then eval "_gpuenv_file=\"$ENV\""; fi
if [ -r "$_gpuenv_file" ]; then command . "$_gpuenv_file"; fi
_gpuenv_finish
unset -f _gpuenv_finish
)sh";

// This file is .cshrc. An error in the user's file ends this one too, so an interactive tcsh leaves the last step to
// `sched`, which runs it before the first prompt.
constexpr std::string_view tcsh_code = R"sh(
eval "`"'$_GPUENV_SHELL_PROGRAM:q'" __shell begin tcsh`"
set home = $HOME:q
alias _gpuenv_finish 'unalias _gpuenv_finish; eval "`"'"'"'$_GPUENV_SHELL_PROGRAM:q'"'"'" __shell finish tcsh`"'
set _gpuenv_now
if ($?tcsh) then
  if ("$tty" != "") then
    sched +0:00 _gpuenv_finish
    unset _gpuenv_now
  endif
endif
if ($?tcsh && -r ~/.tcshrc) then
  source ~/.tcshrc
else if (-r ~/.cshrc) then
  source ~/.cshrc
endif
if ($?_gpuenv_now) then
  unset _gpuenv_now
  _gpuenv_finish
endif
)sh";

}  // namespace

std::optional<Startup> startup_of(std::string_view name) {
  if (name == "bash") return Startup::bash;
  if (name == "zsh") return Startup::zsh;
  if (name == "fish") return Startup::fish;
  if (name == "tcsh" || name == "csh") return Startup::tcsh;
  if (name == "pwsh" || name == "powershell") return Startup::powershell;
  return contains(Strings{"sh", "dash", "ash", "ksh", "ksh93", "mksh"}, name) ? std::optional(Startup::posix)
                                                                              : std::nullopt;
}

std::string_view startup_code(Startup startup) {
  switch (startup) {
    case Startup::bash:
      return bash_code;
    case Startup::zsh:
      return zsh_code;
    case Startup::fish:
      return "$_GPUENV_SHELL_PROGRAM __shell finish fish | source";
    case Startup::tcsh:
      return tcsh_code;
    case Startup::powershell:
      return "& $env:_GPUENV_SHELL_PROGRAM __shell finish powershell | Invoke-Expression";
    case Startup::posix:
      break;
  }
  return posix_code;
}

}  // namespace gpuenv::activate
