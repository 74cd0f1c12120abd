#pragma once

#include "gpuenv/workflow/environment.hpp"
#include "gpuenv/workflow/selection.hpp"

namespace gpuenv::workflow {

/// Lists the formats that `export_project` writes.
Strings export_formats();
/// Returns the selected target in another tool's format. `output` is the file that the text is meant for, if any, and
/// is refused if it describes an environment.
std::string export_project(const Selection& selection, const std::string& format, const fs::path& output,
                           const Settings& settings, Reporter& reporter);
/// Returns a modulefile for an installed environment. `output` is checked as in `export_project`.
std::string export_modulefile(const EnvironmentChoice& choice, const fs::path& output, const Settings& settings,
                              Reporter& reporter);

}  // namespace gpuenv::workflow
