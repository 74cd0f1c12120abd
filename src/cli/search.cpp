// Defines the command `search`, which shows a package's releases and which of them fit the targets.
#include "options.hpp"
#include "search_output.hpp"

namespace gpuenv::cli {
namespace {

constexpr std::size_t usual_limit = 10;

int run_search(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  if (!arguments.has("PACKAGE")) {
    throw Error(Failure::input, "name a package").with_hint("for example, 'gpuenv search pytorch'");
  }
  workflow::SearchOptions options{.package = arguments.value("PACKAGE"),
                                  .conda = arguments.has("--conda"),
                                  .file = manifest_file_if_any(arguments),
                                  .environment = environment_name(arguments),
                                  .target = arguments.value("--target"),
                                  .machine = machine_flags(arguments)};
  if (arguments.has("RANGE")) options.package += " " + arguments.value("RANGE");
  if (!arguments.has("--all")) options.limit = usual_limit;
  if (arguments.has("--python")) {
    options.python = python::Range::parse(arguments.value("--python"));
    if (!options.python) throw Error(Failure::input, "--python takes a version or a range, such as 3.12");
  }
  os::catch_interrupts();
  const workflow::Search search = workflow::search(options, invocation.settings, invocation.console);
  invocation.json() ? print_json(search_json(search)) : print_search(search);
  return 0;
}

}  // namespace

Command search_command() {
  return {
      "search",
      "Show a package's releases, and which of them fit the targets",
      with_target_options({{"PACKAGE", "", "A Python package, a framework, or a conda package as CHANNEL::NAME"},
                           {"RANGE", "", "Show only this version or range, which may also be a part of PACKAGE"},
                           {"--conda", "", "Search conda's channels instead of the Python indexes"},
                           {"--all", "", "Show every release, and not only the newest ten"},
                           {"-f,--file", "FILE", "The manifest whose sources and targets apply (default: gpuenv.yaml)"},
                           {"--target", "NAME", "Show only this target of the manifest"},
                           env_option(),
                           {"--python", "VERSION", "Assume this Python version instead of the project's"},
                           offline_option(),
                           json_option()}),
      {"gpuenv search pytorch", "gpuenv search 'numpy<2' --all", "gpuenv search vllm --gpu V100 --driver 535",
       "gpuenv search --conda ffmpeg"},
      run_search};
}

}  // namespace gpuenv::cli
