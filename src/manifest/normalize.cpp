#include "normalize.hpp"

#include <fmt/core.h>

namespace gpuenv::manifest {

Value with_normalized_keys(const Value& map, const Strings& keys) {
  Value known = Value::map();
  std::map<std::string, int> lines;
  for (const Value& member : map.members()) {
    std::string key = replace_all(lower(member.key()), "_", "-");
    if (!contains(keys, key)) {
      Value::map().set(member.key(), member).allow_keys(keys);
    } else if (const auto [first, added] = lines.emplace(key, member.location().line); !added) {
      throw member.error(fmt::format("'{}' is given twice; the first is on line {}", key, first->second));
    }
    known.set(std::move(key), member);
  }
  return known;
}

const Value& member_in_any_case(const Value& map, const std::string& key) {
  if (const Value& exact = map[key]; !exact.key().empty()) return exact;
  for (const Value& member : map.members()) {
    if (lower(member.key()) == key) return member;
  }
  return map[key];
}

std::string normalized_version(const std::string& key, std::string_view text) {
  const std::string written = lower(trim(text));
  const Strings tags = key == "cuda"     ? Strings{"cuda", "cu"}
                       : key == "python" ? Strings{"python", "py", "cp"}
                                         : Strings{key};
  for (const std::string& tag : tags) {
    if (!written.starts_with(tag)) continue;
    std::string number(trim(std::string_view(written).substr(tag.size())));
    if (number.starts_with('-')) number.erase(0, 1);
    if (number.empty() || !is_digit(number.front())) break;
    if (!parse_unsigned(number) || number.size() == 1) return number;
    if (key == "python") return number.insert(1, ".");
    // "cu118" and "cu92" mean 11.8 and 9.2, while "cu12" means all of CUDA 12, as it does in NVIDIA's wheels.
    return key == "cuda" && (number.size() == 3 || number.front() >= '7') ? number.insert(number.size() - 1, ".")
                                                                          : number;
  }
  return std::string(text);
}

}  // namespace gpuenv::manifest
