// Will this run there? The rules, in one place, for every library.
//
// A CUDA library carries its kernels in two forms.
//
// SASS is machine code for one capability X.y. It runs on X.z for z >= y, and on no other major:
// 8.0 code serves an RTX 4090 (8.9), but not an H100 (9.0).
//
// PTX is portable, and the driver compiles it at first use, which can take many minutes. PTX for P
// serves any GPU from P on, provided that the driver is at least as new as the toolkit that wrote it.
//
// From CUDA 11 on, SASS needs less than that: any driver of the toolkit's major version. So
// TensorFlow 2.5 (CUDA 11.2; SASS up to 8.0, PTX 8.0) runs on an A100 with driver 450.80.02, while
// on an H100 it needs driver 460.27.03 or newer, and starts slowly.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpuenv/base/cause.hpp"
#include "gpuenv/nvidia/host.hpp"

namespace gpuenv::nvidia {

/// The GPU code that one library holds.
struct Code {
  std::string library;  // "cuDNN 8.1"
  std::vector<Capability> sass;
  std::vector<Capability> ptx;
  std::optional<NumericVersion> ptx_driver;  // the oldest driver that compiles this PTX
};

/// What a library, or a whole solution, needs of a host.
struct Needs {
  std::optional<NumericVersion> glibc;
  std::optional<NumericVersion> driver;
  std::vector<Code> code;

  /// Needs `other`'s too.
  void add(const Needs& other);
  /// Sorts the libraries by name, so that the order in which they were added does not show.
  void sort();
};

/// From best to worst.
enum class Verdict { works, warn, refuse };
std::string to_string(Verdict verdict);

struct Fit {
  Verdict verdict = Verdict::works;
  Cause cause = Cause::none;
  std::string library;  // whose code is at fault, if one library's is
  std::string problem;  // follows a subject: "has no code for the Tesla K20 (3.5)"
};

/// The worst that `needs` meets on any of the host's GPUs.
Fit fit(const Needs& needs, const TargetHost& host);
/// Returns the verdict on a release that has no GPU build for the platform.
Fit no_build_for(Platform platform);
/// For a library that compiles at run time with the ptxas of `cuda`, whose own driver is `own_driver`. An
/// older driver cannot link the pieces, so they are not compiled in parallel.
Fit fit_compiler(const NumericVersion& cuda, const std::optional<NumericVersion>& own_driver, const TargetHost& host);

}  // namespace gpuenv::nvidia
