// Translates a command's options for CLI11. No other file includes that library, which is slow to compile.
#include "parser.hpp"

#include <CLI/CLI.hpp>

namespace gpuenv::cli {
namespace {

/// Removes the program to run and its arguments from `words`, and returns them. They begin after "--", or at the first
/// word that is not one of gpuenv's options: in `run -n tf python -V`, the -V belongs to Python.
Strings split_off_program(const Command& command, Strings& words) {
  auto word = words.begin();
  while (word != words.end() && word->starts_with('-') && *word != "--") {
    const bool has_value = std::any_of(command.options.begin(), command.options.end(), [&](const Option& option) {
      return !option.value.empty() && contains(split(option.names, ','), *word);
    });
    word += has_value && word + 1 != words.end() ? 2 : 1;
  }
  Strings program(word != words.end() && *word == "--" ? word + 1 : word, words.end());
  words.erase(word, words.end());
  return program;
}

/// Adds an option to CLI11's parser. Each use of a named option takes one value, so that it never swallows a positional
/// argument.
CLI::Option* declare(CLI::App& app, const Option& option) {
  if (option.names.starts_with('-') && option.value.empty()) {
    return app.add_flag(option.names)->description(option.help);
  }
  CLI::Option* declared = app.add_option(option.names)->description(option.help)->type_name(option.value)->expected(1);
  if (option.repeats && !option.names.starts_with('-')) declared->expected(1, -1)->allow_extra_args();
  return declared->multi_option_policy(option.repeats ? CLI::MultiOptionPolicy::TakeAll
                                                      : CLI::MultiOptionPolicy::Throw);
}

Error usage_error(const Command& command, const std::string& problem, const std::string& hint) {
  return Error(Failure::input, problem).with_hint(hint.empty() ? "see 'gpuenv " + command.name + " --help'" : hint);
}

}  // namespace

std::optional<Arguments> parse_arguments(const Command& command, Strings words) {
  Arguments arguments;
  if (command.takes_program) arguments.trailing = split_off_program(command, words);
  if (const auto mark = std::find(words.begin(), words.end(), "--"); command.passes_on && mark != words.end()) {
    arguments.trailing.assign(mark + 1, words.end());
    words.erase(mark, words.end());
  }

  CLI::App app(command.summary, "gpuenv " + command.name);
  app.allow_extras();
  if (!command.examples.empty()) app.footer("Examples:\n  " + join(command.examples, "\n  "));
  std::map<std::string, const CLI::Option*> declared;
  Strings names;
  for (const Option& option : command.options) {
    names.push_back(split(option.names, ',').back());
    declared[names.back()] = declare(app, option);
  }
  try {
    std::reverse(words.begin(), words.end());  // CLI11 takes the words from the back of the vector.
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    print(app.help());
    return std::nullopt;
  } catch (const CLI::Error& problem) {
    throw usage_error(command, problem.what(), "");
  }
  for (const std::string& extra : app.remaining()) {
    if (extra == "--") continue;
    const bool is_option = extra.starts_with('-');
    const std::string file_hint = contains(names, "--file") ? "name the file with -f" : "";
    throw usage_error(command, (is_option ? "unknown option '" : "unexpected argument '") + extra + "'",
                      is_option ? did_you_mean(cut(extra, "=").first, names) : file_hint);
  }
  for (const auto& [name, option] : declared) {
    if (option->count() > 0) arguments.given[name] = option->results();
  }
  return arguments;
}

}  // namespace gpuenv::cli
