#include "gpuenv/manifest/names.hpp"

#include <fmt/core.h>

namespace gpuenv::manifest {
namespace {

constexpr std::size_t longest_name = 64;

}  // namespace

std::string source_variable(const std::string& source, const char* what) {
  return fmt::format("GPUENV_{}_", what) + upper(replace_all(replace_all(source, "-", "_"), ".", "_"));
}

bool is_valid_name(std::string_view name) {
  return is_word(name, "._-") && is_alnum(name.front()) && name.size() <= longest_name;
}

const std::string& read_name(const Value& value) {
  if (!is_valid_name(value.text())) throw value.is_not("a valid name").with_hint(name_rule);
  return value.text();
}

const std::string& key_as_name(const Value& member) {
  if (!is_valid_name(member.key())) {
    throw member.error("'" + member.key() + "' is not a valid name").with_hint(name_rule);
  }
  return member.key();
}

}  // namespace gpuenv::manifest
