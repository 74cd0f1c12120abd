#include "gpuenv/gpu/detect.hpp"

#include <array>

#include "gpuenv/gpu/driver_api.hpp"

namespace gpuenv::gpu {
namespace {

std::optional<os::SharedLibrary> load_if_present(const char* name) {
  try {
    return os::SharedLibrary(name);
  } catch (const Error& error) {
    if (std::string_view(error.what()).starts_with(name) && contains(error.what(), "cannot open")) return std::nullopt;
    throw;
  }
}

/// From NVML, else from the library's own file name, libcuda.so.535.104.05.
std::string driver_version(const os::SharedLibrary& libcuda) {
  if (const auto nvml = load_if_present("libnvidia-ml.so.1")) {
    auto* start = nvml->find<int()>("nvmlInit_v2");
    auto* get_version = nvml->find<int(char*, unsigned)>("nvmlSystemGetDriverVersion");
    std::array<char, 96> text{};
    if (start != nullptr && get_version != nullptr && start() == 0 && get_version(text.data(), text.size() - 1) == 0) {
      return text.data();
    }
  }
  const auto version = Dotted::parse(cut(libcuda.path().filename().native(), ".so.").second);
  constexpr std::uint64_t above_any_soname = 100;
  return version && version->part(0) >= above_any_soname ? version->str() : "";
}

Value list_gpus(const DriverApi& api) {
  Value gpus = Value::list();
  const int started = api.cuInit(0);
  if (started == DriverApi::error_no_device) return gpus;
  api.check(started, "cuInit");
  int count = 0;
  api.check(api.cuDeviceGetCount(&count), "cuDeviceGetCount");
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    int device = 0;
    std::array<char, 256> name{};
    Capability capability;
    api.check(api.cuDeviceGet(&device, ordinal), "cuDeviceGet");
    api.check(api.cuDeviceGetName(name.data(), name.size() - 1, device), "cuDeviceGetName");
    api.check(api.cuDeviceGetAttribute(&capability.major, DriverApi::attribute_capability_major, device),
              "cuDeviceGetAttribute");
    api.check(api.cuDeviceGetAttribute(&capability.minor, DriverApi::attribute_capability_minor, device),
              "cuDeviceGetAttribute");
    gpus.push(Value::map().set("name", name.data()).set("capability", capability.str()));
  }
  return gpus;
}

}  // namespace

Value query_driver() {
  Value report = Value::map();
  try {
    const auto libcuda = load_if_present(driver_library);
    if (!libcuda) return report;
    report.set("driver", driver_version(*libcuda));
    const DriverApi api(*libcuda);
    if (int version = 0; api.cuDriverGetVersion(&version) == 0 && version > 0) {
      report.set("cuda", std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10));
    }
    report.set("gpus", list_gpus(api));
  } catch (const Error& error) {
    report.set("problem", error.what());
  }
  return report;
}

DetectedHost detect_host(const os::Command& child) {
  DetectedHost host{.facts = {.platform = os::platform(), .glibc = os::glibc_version()},
                    .wsl = os::wsl_driver_folder().has_value()};
  const os::Outcome outcome = os::run(child);
  if (!outcome.ok()) {
    host.problem = "the query of the driver " + outcome.ending();
    return host;
  }
  const Value report = parse_json(outcome.output, "the driver's answer");
  host.facts.driver = Dotted::parse(report["driver"].text_or(""));
  host.cuda = Dotted::parse(report["cuda"].text_or(""));
  host.problem = report["problem"].text_or("");
  for (const Value& gpu : report["gpus"].items()) {
    host.facts.gpus.push_back({gpu["name"].text(), Capability::parse(gpu["capability"].text())});
  }
  return host;
}

}  // namespace gpuenv::gpu
