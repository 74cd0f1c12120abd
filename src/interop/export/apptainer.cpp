// Writes an Apptainer definition file.
#include <fmt/core.h>

#include "export/image.hpp"

namespace gpuenv::interop {

std::string apptainer(const ExportInput& input) {
  return fmt::format(
      R"(# Put gpuenv's package beside the lockfile as gpuenv.deb. Then: apptainer build {3}.sif THIS_FILE && apptainer shell --nv {3}.sif
Bootstrap: docker
From: {0}
Stage: build

%files
    . /project

%post
    {1}
    {2}

Bootstrap: docker
From: {0}
Stage: final

%files from build
    /opt/env /opt/env

%environment
    . /opt/env/activate.sh
)",
      base_image, install_command, create_command(input), input.name);
}

}  // namespace gpuenv::interop
