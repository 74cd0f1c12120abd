#pragma once

#include <string>
#include <utility>

#include "gpuenv/base/error.hpp"
#include "gpuenv/lock/package.hpp"

namespace gpuenv::build {

/// Thrown when a package's build backend fails. It says what was built, so that `create --fix` can try another way.
class BuildError : public Error {
 public:
  BuildError(Error error, lock::Package its_package, std::string its_python)
      : Error(std::move(error)), package(std::move(its_package)), python(std::move(its_python)) {}

  lock::Package package;  // A local project that failed before it stated its name has none.
  std::string python;     // This is the version of the Python that ran the backend.
};

}  // namespace gpuenv::build
