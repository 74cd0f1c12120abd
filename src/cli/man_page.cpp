#include "man_page.hpp"

#include <fmt/core.h>

namespace gpuenv::cli {
namespace {

/// Escapes text for roff. The leading zero-width character keeps a dot at the start from being read as a request.
std::string roff(std::string_view text) {
  return "\\&" + replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
}

}  // namespace

void print_man_page(const std::vector<Command>& commands) {
  std::string page = R"(.TH GPUENV 1 "" gpuenv
.SH NAME
gpuenv \- make GPU deep-learning environments that fit the machine
.SH SYNOPSIS
.B gpuenv
.I command
.RI [ options ]
.SH DESCRIPTION
A short gpuenv.yaml lists the packages that an environment needs.
.B gpuenv create
chooses versions that fit the driver and the GPUs, pins them in gpuenv.lock,
installs them and verifies that they work.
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
The directory that holds the store and the environments; by default ~/.local/share/gpuenv.
.TP
.BI GPUENV_SOURCE_ NAME
The URL of a source, such as PYPI or CONDA_FORGE.
.TP
.B GPUENV_TARGET
The default of \-\-target.
.SH EXIT STATUS
0 success, 1 other failure, 2 bad usage or input, 3 no solution, 4 download or
integrity, 5 stale lockfile, 6 verification failed, 7 no GPU although one is
required, 125 to 127 failures of run, 130 interrupted.
.SH SEE ALSO
The manual in share/doc/gpuenv, under the prefix that gpuenv is installed in.
)");
}

}  // namespace gpuenv::cli
