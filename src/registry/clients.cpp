#include "clients.hpp"

#include <fmt/core.h>

#include "gpuenv/os/standard_paths.hpp"

namespace gpuenv::registry {

fs::path user_config_directory(const os::Environment& environment) {
  const std::string directory = os::lookup(environment, "XDG_CONFIG_HOME");
  return directory.empty() ? fs::path(os::lookup(environment, "HOME")) / ".config" : fs::path(directory);
}

std::optional<SourceUrl> ask_client(os::Environment environment, const fetch::Cache& cache, const Strings& arguments,
                                    const Strings& labels) {
  const auto program = os::find_program(arguments.front(), environment);
  if (!program) return std::nullopt;
  const std::string key = fmt::format("client {} {} {} {}", program->string(), fs::file_size(*program),
                                      fs::last_write_time(*program).time_since_epoch().count(), join(arguments, " "));
  auto url = cache.recall(key);
  if (!url) {
    std::erase_if(environment, [](const auto& variable) { return variable.first.starts_with("PIP_"); });
    environment["PIP_CONFIG_FILE"] = os::null_device().string();
    environment["COLUMNS"] = "1000";
    const os::Outcome outcome = os::run({arguments, environment, {}, std::chrono::seconds(30)});
    std::string_view text = outcome.output;
    for (const std::string& label : labels) text = cut(text, label).second;
    text = trim(text);
    url = text.substr(0, text.find_first_of(") \n"));
    if (!fetch::Url(*url).is_http()) return std::nullopt;
    if (fetch::masked(*url) == *url) cache.remember(key, *url);
  }
  return parse_source_url(*url, "the default of " + program->string(), {});
}

}  // namespace gpuenv::registry
