// A mock of libnvidia-ml.so.1. DOUBLE_DRIVER gives the driver's version, and driver.cpp describes DOUBLE_GPUS.
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <string>
#include <vector>

namespace {

std::vector<int>& gpus() {
  static std::vector<int> capabilities;
  return capabilities;
}

int capability_of(void* device) {
  return *static_cast<int*>(device);
}

int give(char* text, unsigned size, const std::string& value) {
  std::strncpy(text, value.c_str(), size);
  return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's
extern "C" {

int nvmlInit_v2() {
  const char* text = std::getenv("DOUBLE_GPUS");
  std::istringstream list(text != nullptr ? text : "");
  for (int capability = 0; list >> capability;) gpus().push_back(capability);
  return 0;
}

int nvmlSystemGetDriverVersion(char* text, unsigned size) {
  const char* version = std::getenv("DOUBLE_DRIVER");
  return give(text, size, version != nullptr ? version : "535.104.05");
}

int nvmlDeviceGetCount_v2(unsigned* count) {
  *count = static_cast<unsigned>(gpus().size());
  return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, void** device) {
  *device = &gpus().at(index);
  return 0;
}

int nvmlDeviceGetName(void* /*device*/, char* text, unsigned size) {
  return give(text, size, "Test Double");
}

int nvmlDeviceGetUUID(void* device, char* text, unsigned size) {
  return give(text, size, "GPU-" + std::to_string(capability_of(device)) + "aa-0000");
}

int nvmlDeviceGetCudaComputeCapability(void* device, int* major, int* minor) {
  *major = capability_of(device) / 10;
  *minor = capability_of(device) % 10;
  return 0;
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
