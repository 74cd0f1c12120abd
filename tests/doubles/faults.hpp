// DOUBLE_FAULT names a library and what goes wrong in it on the last GPU, as in "cudnn:hang". The faults are
// wrong, nan, idle (it reports success and does nothing), error, hang and crash.
#pragma once

#include <cstddef>
#include <string>

bool has_fault(const std::string& library, const std::string& fault);
/// Hangs or crashes if it is to. Returns whether the call is to fail.
bool misbehaves(const std::string& library);
/// Writes a result, spoiled if it is to be.
void deliver(const std::string& library, const float* result, std::size_t count, float* destination);

/// Of the driver's double. -1 when no context is current.
int current_gpu();
int gpu_count();
