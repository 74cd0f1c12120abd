#pragma once

#include "context.hpp"

namespace gpuenv::verify {

/// Checks that the driver can start the stack. `when_broken` is the status for a driver that does not start at all.
Check check_driver(const Context& context, const nvidia::Needs& needs, Status when_broken);

}  // namespace gpuenv::verify
