// A mock of libcuda.so.1, which these variables control:
//
//     DOUBLE_GPUS    gives each GPU's compute capability as digits, such as "80 86".
//     DOUBLE_FAULT   is broken or hang-at-start, or one of wrong, crash, hang and busy for the last GPU alone.
//     DOUBLE_PTX     names a file to which the mock writes the PTX that was loaded.
#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <sstream>
#include <thread>
#include <vector>

#include "ptx_interpreter.hpp"

namespace {

constexpr std::size_t guard_size = 4096;
constexpr char guard_byte = 0x3F;

struct State {
  int current = -1;
  std::array<int, 8> ordinals{0, 1, 2, 3, 4, 5, 6, 7};  // Contexts and streams point at these.
  std::string ptx;
  std::map<unsigned long long, std::vector<char>> memory;
};

State& state() {
  static State the_state;
  return the_state;
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::vector<int> gpus() {
  std::vector<int> capabilities;
  std::istringstream list(variable("DOUBLE_GPUS"));
  for (int capability = 0; list >> capability;) capabilities.push_back(capability);
  return capabilities;
}

bool has_fault(const char* name) {
  return variable("DOUBLE_FAULT") == name &&
         (state().current < 0 || state().current + 1 == static_cast<int>(gpus().size()));
}

int give(int* place, int value) {
  *place = value;
  return 0;
}

void hang_if(bool condition) {
  if (condition) std::this_thread::sleep_for(std::chrono::minutes(2));
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's
extern "C" {

int cuInit(unsigned /*flags*/) {
  hang_if(has_fault("hang-at-start"));
  return has_fault("broken") ? 803 : gpus().empty() ? 100 : 0;
}

int cuGetErrorName(int status, const char** name) {
  *name = status == 803 ? "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH" : status == 2 ? "CUDA_ERROR_OUT_OF_MEMORY" : nullptr;
  return *name == nullptr ? 1 : 0;
}

int cuDriverGetVersion(int* version) {
  return give(version, 12020);
}
int cuDeviceGetCount(int* count) {
  return give(count, static_cast<int>(gpus().size()));
}
int cuDeviceGet(int* device, int ordinal) {
  return give(device, ordinal);
}

int cuDeviceGetName(char* name, int size, int /*device*/) {
  std::strncpy(name, "Test Double", static_cast<std::size_t>(size));
  return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int device) {
  const int capability = gpus().at(static_cast<std::size_t>(device));
  return give(value, attribute == 75 ? capability / 10 : capability % 10);
}

int cuDevicePrimaryCtxRetain(void** context, int device) {
  *context = &state().ordinals.at(static_cast<std::size_t>(device));
  return variable("DOUBLE_FAULT") == "busy" && device + 1 == static_cast<int>(gpus().size()) ? 2 : 0;
}

int cuCtxSetCurrent(const int* context) {
  return give(&state().current, *context);
}
int cuCtxGetDevice(int* device) {
  return give(device, state().current);
}

int cuStreamCreate(void** stream, unsigned /*flags*/) {
  *stream = &state().ordinals.at(static_cast<std::size_t>(state().current));
  return 0;
}

int cuMemGetInfo_v2(std::size_t* free, std::size_t* total) {
  *free = *total = std::size_t{1} << 34U;
  return 0;
}

/// Reports a write past the end of an allocation, as a GPU might.
int cuCtxSynchronize() {
  const bool intact = std::all_of(state().memory.begin(), state().memory.end(), [](const auto& block) {
    return std::all_of(block.second.end() - guard_size, block.second.end(), [](char c) { return c == guard_byte; });
  });
  return intact ? 0 : 700;
}

int cuModuleLoadData(void** module, const void* image) {
  state().ptx = static_cast<const char*>(image);
  std::ofstream(variable("DOUBLE_PTX")) << state().ptx;
  *module = &state();
  return 0;
}

int cuModuleGetFunction(void** function, void* module, const char* name) {
  *function = module;
  return state().ptx.find(std::string(".entry ") + name + "(") != std::string::npos ? 0 : 500;
}

int cuMemAlloc_v2(unsigned long long* address, std::size_t size) {
  std::vector<char> block(size + guard_size, guard_byte);
  *address = std::bit_cast<unsigned long long>(block.data());
  state().memory[*address] = std::move(block);
  return 0;
}

int cuMemFree_v2(unsigned long long address) {
  return state().memory.erase(address) == 1 ? 0 : 1;
}

int cuMemcpyHtoD_v2(unsigned long long to, const void* from, std::size_t size) {
  std::memcpy(state().memory.at(to).data(), from, size);
  return 0;
}

int cuMemcpyDtoH_v2(void* to, unsigned long long from, std::size_t size) {
  std::vector<char>& block = state().memory.at(from);
  if (has_fault("wrong")) block.at(size - 4) ^= 1;  // This flips the lowest bit of the last element.
  std::memcpy(to, block.data(), size);
  return 0;
}

int cuLaunchKernel(void* /*function*/, unsigned blocks, unsigned /*y*/, unsigned /*z*/, unsigned threads,
                   unsigned /*block_y*/, unsigned /*block_z*/, unsigned /*shared*/, void* /*stream*/, void** parameters,
                   void** /*extra*/) {
  if (has_fault("crash")) std::abort();
  hang_if(has_fault("hang"));
  interpret_ptx(state().ptx, blocks, threads, parameters);
  return 0;
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
