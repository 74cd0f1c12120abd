// A stand-in for libnvidia-ml.so.1. DOUBLE_DRIVER is the driver's version.
#include <cstdlib>
#include <cstring>

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's
extern "C" int nvmlInit_v2() {
  return 0;
}

extern "C" int nvmlSystemGetDriverVersion(char* text, unsigned size) {
  const char* version = std::getenv("DOUBLE_DRIVER");
  std::strncpy(text, version != nullptr ? version : "535.104.05", size);
  return 0;
}
// NOLINTEND(readability-identifier-naming)
