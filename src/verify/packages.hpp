#pragma once

#include "installation.hpp"

namespace gpuenv::verify {

Check check_packages(const Context& context, const Installation& installation);

}  // namespace gpuenv::verify
