#pragma once

#include <string>

/// Runs a kernel of straight-line PTX on the CPU, one thread after another, with device addresses taken
/// for host ones. The mock driver thus computes what the probe's PTX says, and not what the probe expects.
/// Throws at an instruction that it does not know.
void interpret_ptx(const std::string& ptx, unsigned blocks, unsigned threads, void** parameters);
