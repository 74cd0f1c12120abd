#include "gpuenv/prefix/installation.hpp"

#include <algorithm>

#include "gpuenv/os/files.hpp"
#include "gpuenv/prefix/file_manifest.hpp"
#include "gpuenv/prefix/layout.hpp"

namespace gpuenv::prefix {
namespace {

fs::path installation_file(const fs::path& prefix) {
  return records_directory(prefix) / "installation.json";
}

/// Reads the prefix's original path from a script's header, such as "#!/home/x/envs/a/1-k3x9qa/bin/python".
fs::path location_in_scripts(const fs::path& prefix) {
  constexpr std::size_t header_size = 2048;
  const std::string ending = "/" + prefix.filename().string() + "/" + Layout::native().interpreter;
  for (const fs::path& script : os::list_if_readable(prefix / Layout::native().scripts)) {
    std::error_code unreadable;
    if (!fs::is_regular_file(fs::symlink_status(script, unreadable))) continue;
    const std::string header = os::File::open(script).read_at(0, header_size);
    const std::size_t end = header.starts_with("#!") ? header.find(ending) : std::string::npos;
    if (end == std::string::npos) continue;
    // The path is quoted or has its line to itself, and holds no quotes.
    const std::size_t start = header.find('/', header.find_last_of("\"'\n", end) + 1);
    const std::string path = header.substr(start, end - start) + "/" + prefix.filename().string();
    if (!path.starts_with("/usr/bin/env ")) return path;
  }
  return {};
}

}  // namespace

bool Installation::has_moved_to(const fs::path& prefix) const {
  std::error_code missing;
  return !location.empty() && location != prefix && !fs::equivalent(location, prefix, missing);
}

Installation read_installation(const fs::path& prefix) {
  try {
    const Value record = parse_json(os::try_read_file(installation_file(prefix)).value_or("{}"), "");
    return {record["location"].text_or(""), record["copied"].text_or("") == "true",
            record["compiled"].text_or("") == "true"};
  } catch (const Error&) {
    return {};  // A damaged record must not stand in the way of a repair.
  }
}

void write_installation(const fs::path& prefix, const Installation& installation) {
  Value record = Value::map().set_if_any("location", installation.location.string());
  os::replace_file(installation_file(prefix),
                   to_json(record.set("copied", installation.copied).set("compiled", installation.compiled)),
                   os::Durability::cache);
}

std::optional<fs::path> moved_from(const fs::path& prefix) {
  Installation installation = read_installation(prefix);
  if (installation.location.empty()) installation.location = location_in_scripts(prefix);
  return installation.has_moved_to(prefix) ? std::optional(installation.location) : std::nullopt;
}

bool has_hard_links(const fs::path& prefix) {
  const FileManifest file_manifest = FileManifest::read(prefix);
  return std::any_of(file_manifest.begin(), file_manifest.end(), [&](const auto& file) {
    return os::status_of(prefix / file.first).value_or(os::FileStatus{}).names > 1;
  });
}

}  // namespace gpuenv::prefix
