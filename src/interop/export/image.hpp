// What the definitions of container images share. Each has a build stage that installs the lockfile into /opt/env with
// gpuenv's .deb, and a final stage that keeps only that directory. The manifest's variables come with the prefix's
// activate.sh, so a few plain names are the only text of a user's that gets into a definition.
#pragma once

#include <string>

#include "gpuenv/interop/export_input.hpp"

namespace gpuenv::interop {

inline constexpr const char* base_image = "debian:12-slim";
inline constexpr const char* install_command =
    "apt-get update && apt-get install -y --no-install-recommends /project/gpuenv.deb ca-certificates g++ git "
    "python3-pip";

/// Returns the command that creates the environment in the build stage.
std::string create_command(const ExportInput& input);

}  // namespace gpuenv::interop
