#include "spared.hpp"

#include <fmt/core.h>

namespace gpuenv::cli {

Value report_changed(const Invocation& invocation, const prefix::Spared& spared, const std::string& command_to_force) {
  Value list = Value::list();
  for (const auto& [prefix, files] : spared.changed) {
    invocation.console.warn(
        fmt::format("{} stays, since it has files that were added or changed by hand: {}; '{}' removes it", prefix,
                    some_of(files), command_to_force));
    list.push(Value::map().set("prefix", prefix).set("files", files));
  }
  return list;
}

}  // namespace gpuenv::cli
