// The checks that `verify` and `doctor` share, and those that need a lock.
#pragma once

#include "binaries.hpp"
#include "context.hpp"
#include "gpuenv/prefix/file_manifest.hpp"

namespace gpuenv::verify {

Check check_files(const fs::path& root, const lock::Target& target, const prefix::FileManifest& file_manifest,
                  bool deep);
Check check_libraries(const Context& context, const VerifyInput& subject, const prefix::FileManifest& file_manifest,
                      const std::vector<Binary>& binaries);

/// Where no GPU is named, the binaries are held against all that `promised` admits.
Check check_architectures(Context& context, const std::vector<Binary>& binaries, const nvidia::Needs& promised);
/// `when_broken` is the status for a driver that does not start.
Check check_driver(const Context& context, const nvidia::Needs& needs, Status when_broken);

/// By stem, what the probe is to load: a name or a path. Only those that the environment has.
using GpuLibraries = TextMap;
Answer ask_nvrtc(const Context& context, const GpuLibraries& libraries);
Check check_nvrtc(const Context& context, const GpuLibraries& libraries, const Answer& answer);
Check check_nvcc(const Context& context, const lock::Target& target);
/// `kernel`, `cublas`, `cudnn` and `nccl`. After a hang, `context` says that the GPU is not to be tried again.
std::vector<Check> check_gpus(Context& context, const GpuLibraries& libraries);
/// For a check that timed out while the driver compiled PTX, which is no fault.
Check skipped_for_ptx(Context& context, const std::string& name, const std::string& problem);

struct Framework {
  std::string name;
  std::string version;
  std::string module;
  std::string code;  // its recipe's `verify`; empty when there is no recipe
};

struct Import {
  Check check;
  std::vector<fs::path> loaded;        // the libraries in its process
  std::optional<NumericVersion> cuda;  // that it says it was built with
  fs::path file;
};
Import check_import(const Context& context, const Framework& framework, bool needs_cuda);
/// `framework-gpu`, and `framework-xla` where the recipe has that.
std::vector<Check> check_computations(Context& context, const Framework& framework, const Check& imported);
/// For an environment without a framework, whose import would show the same.
Check check_python(const Context& context, const std::string& minor);

}  // namespace gpuenv::verify
