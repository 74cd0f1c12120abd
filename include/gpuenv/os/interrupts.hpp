// Ctrl-C only sets a flag. Long loops check it and throw, so that destructors remove what is half done.
#pragma once

namespace gpuenv::os {

/// Makes SIGINT, SIGTERM and SIGHUP set the flag from now on. The process then has 0.7 seconds to clean up before it is
/// ended, and the same signal a second time ends it at once.
void catch_interrupts();
bool is_interrupted();
/// Throws Failure::interrupted if the flag is set.
void check_interrupt();

}  // namespace gpuenv::os
