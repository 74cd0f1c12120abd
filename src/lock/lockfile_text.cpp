#include "gpuenv/lock/lockfile_text.hpp"

#include <algorithm>
#include <list>
#include <mutex>

#include "gpuenv/os/reading.hpp"

namespace gpuenv::lock {
namespace {

constexpr std::size_t most_texts = 3;
constexpr std::size_t longest_text = 1'000'000;

}  // namespace

Lockfile parse_lockfile_text(const std::string& bytes, const std::string& file) {
  static std::mutex mutex;
  static std::list<std::pair<std::string, Lockfile>> parsed;
  if (bytes.size() > longest_text) return parse_lockfile(parse_yaml(bytes, file));

  const std::lock_guard lock(mutex);
  const auto known = std::ranges::find_if(parsed, [&](const auto& each) { return each.first == bytes; });
  if (known != parsed.end()) return known->second;
  if (parsed.size() == most_texts) parsed.pop_front();
  return parsed.emplace_back(bytes, parse_lockfile(parse_yaml(bytes, file))).second;
}

Lockfile read_lockfile(const fs::path& file) {
  const std::string bytes = os::read_input_file(file, max_file_size);
  try {
    return parse_lockfile_text(bytes, file.string());
  } catch (const Error& error) {
    throw error.with_hint(contains(bytes, "\n<<<<<<<") ? "'gpuenv lock' settles the conflicts of a merge" : "");
  }
}

void read_lockfile_ahead(const fs::path& file) {
  try {
    if (fs::file_size(file) <= longest_text) read_lockfile(file);
  } catch (const std::exception&) {
    return;  // The step that needs the file reports this.
  }
}

}  // namespace gpuenv::lock
