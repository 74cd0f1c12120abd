// Recipes for images. Each installs the lock into /opt/env with gpuenv's .deb, and keeps only that directory. The
// manifest's variables come with the prefix's activate.sh, so the only text of a user's here is a few plain names.
#include <fmt/core.h>

#include <set>

#include "gpuenv/interop/export.hpp"

namespace gpuenv::interop {
namespace {

constexpr const char* base_image = "debian:12-slim";
constexpr const char* set_up =
    "apt-get update && apt-get install -y --no-install-recommends /project/gpuenv.deb ca-certificates g++ git "
    "python3-pip";

std::string create_command(const Exported& what) {
  const std::string lock = what.lock_file.filename().string();
  if (!is_word(lock, "._-+")) {
    throw Error(Failure::input, "an image's recipe cannot name the lock '" + lock + "'")
        .with_hint("keep to letters, digits, '.', '_' and '-'");
  }
  if (!is_linux(what.target.host.platform)) throw Error(Failure::input, "an image needs a target for Linux");
  return fmt::format("gpuenv create -f /project/{} -n {} --target {} --prefix /opt/env --copy --compile", lock,
                     what.name, what.target.name);
}

/// The lines by which a build reaches a team's own sources. Neither an argument of the first stage nor a secret gets
/// into the image.
std::string private_access(const Exported& what) {
  std::set<std::string> variables;
  for (const lock::Package& package : what.target.packages) {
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

std::string dockerfile(const Exported& what) {
  const std::string access = private_access(what);
  return fmt::format(
      R"(# Put gpuenv's package beside the lock as gpuenv.deb. Then: docker build -t {3} . && docker run --gpus all -it {3}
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
      base_image, set_up, create_command(what), lower(what.name), access,
      access.empty() ? "" : "--mount=type=secret,id=netrc,target=/root/.netrc ");
}

std::string apptainer(const Exported& what) {
  return fmt::format(
      R"(# Put gpuenv's package beside the lock as gpuenv.deb. Then: apptainer build {3}.sif THIS_FILE && apptainer shell --nv {3}.sif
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
      base_image, set_up, create_command(what), what.name);
}

}  // namespace gpuenv::interop
