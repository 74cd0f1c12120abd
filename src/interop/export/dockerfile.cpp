// Writes a Dockerfile.
#include <fmt/core.h>

#include <set>

#include "export/image.hpp"
#include "gpuenv/manifest/names.hpp"
#include "gpuenv/manifest/standard_sources.hpp"

namespace gpuenv::interop {
namespace {

/// Returns the lines through which a build gets the URLs of a team's own sources. Neither an argument of the build
/// stage nor a secret ends up in the image.
std::string private_access(const ExportInput& input) {
  std::set<std::string> variables;
  for (const lock::Package& package : input.target.packages) {
    if (package.is_direct() || contains(manifest::standard_sources(), package.source())) continue;
    variables.insert(manifest::source_variable(package.source()));
  }
  if (variables.empty()) return "";
  return "# A source's URL comes from the manifest, or from --build-arg. For credentials: --secret "
         "id=netrc,src=$HOME/.netrc\n"
         "ARG " +
         join({variables.begin(), variables.end()}, "\nARG ") + "\n";
}

}  // namespace

std::string dockerfile(const ExportInput& input) {
  const std::string access = private_access(input);
  return fmt::format(
      R"(# Put gpuenv's package beside the lockfile as gpuenv.deb. Then: docker build -t {3} . && docker run --gpus all -it {3}
FROM {0} AS build
COPY . /project
RUN {1}
{4}RUN {5}{2}

FROM {0}
COPY --from=build /opt/env /opt/env
ENV PATH=/opt/env/bin:$PATH NVIDIA_VISIBLE_DEVICES=all NVIDIA_DRIVER_CAPABILITIES=compute,utility
ENTRYPOINT ["/bin/sh", "-c", ". /opt/env/activate.sh && exec \"$@\"", "sh"]
CMD ["bash"]
)",
      base_image, install_command, create_command(input), lower(input.name), access,
      access.empty() ? "" : "--mount=type=secret,id=netrc,target=/root/.netrc ");
}

}  // namespace gpuenv::interop
