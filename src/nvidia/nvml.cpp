#include "nvml.hpp"

#include <algorithm>
#include <array>

#include "gpuenv/nvidia/host.hpp"

namespace gpuenv::nvidia {
namespace {

using Text = std::array<char, 128>;
constexpr unsigned text_size = Text().size() - 1;

/// Returns the indices of the GPUs that CUDA_VISIBLE_DEVICES selects, since NVML itself ignores that variable. As in
/// CUDA, each entry is an index or the beginning of a UUID, and the list ends at the first entry that names no GPU.
/// NVML numbers GPUs in PCI bus order, which is also CUDA's order when the GPUs are all alike.
std::vector<std::size_t> visible_among(const Strings& uuids, const std::optional<std::string>& visible) {
  std::vector<std::size_t> chosen;
  if (!visible || visible->starts_with("MIG-")) {
    for (std::size_t i = 0; i < uuids.size(); ++i) chosen.push_back(i);
    return chosen;
  }
  for (const std::string& entry : split(*visible, ',')) {
    const std::string_view name = trim(entry);
    const auto named = std::find_if(uuids.begin(), uuids.end(), [&](const std::string& uuid) {
      return name.starts_with("GPU-") && uuid.starts_with(name);
    });
    const std::size_t index = parse_unsigned(name).value_or(static_cast<std::size_t>(named - uuids.begin()));
    if (index >= uuids.size()) break;
    chosen.push_back(index);
  }
  return chosen;
}

}  // namespace

Nvml::Nvml(const std::optional<os::SharedLibrary>& library) : library_(library) {
  if (!call("nvmlInit_v2")) library_.reset();
}

std::string Nvml::driver_version() const {
  Text text{};
  return call("nvmlSystemGetDriverVersion", text.data(), text_size) ? text.data() : "";
}

Value Nvml::gpus(const std::optional<std::string>& visible) const {
  unsigned count = 0;
  if (!call("nvmlDeviceGetCount_v2", &count)) return Value::list();
  Strings uuids;
  std::vector<Value> all;
  for (unsigned index = 0; index < count; ++index) {
    void* device = nullptr;
    Text name{};
    Text uuid{};
    Capability capability;
    const bool answers = call("nvmlDeviceGetHandleByIndex_v2", index, &device) &&
                         call("nvmlDeviceGetName", device, name.data(), text_size) &&
                         call("nvmlDeviceGetUUID", device, uuid.data(), text_size) &&
                         call("nvmlDeviceGetCudaComputeCapability", device, &capability.major, &capability.minor);
    if (!answers) continue;
    uuids.emplace_back(uuid.data());
    all.push_back(Value::map().set("name", name.data()).set("capability", capability.str()));
  }
  Value gpus = Value::list();
  for (const std::size_t index : visible_among(uuids, visible)) gpus.push(all[index]);
  return gpus;
}

}  // namespace gpuenv::nvidia
