#include "gpuenv/prefix/generation.hpp"

#include <algorithm>

#include "gpuenv/os/files.hpp"
#include "gpuenv/os/temporary.hpp"
#include "gpuenv/prefix/layout.hpp"

namespace gpuenv::prefix {
namespace {

/// Returns a text of all that decides what is installed, which leaves out the target's name and its assumed host.
std::string content_of(lock::Target target) {
  target.name.clear();
  target.environment = manifest::default_environment;
  target.host = {};
  return lock::format_lockfile({.targets = {std::move(target)}});
}

}  // namespace

lock::Target Generation::read_target() const {
  return lock::read_lockfile(lockfile_in(prefix)).targets.front();
}

bool Generation::holds(const lock::Target& other) const {
  // An environment may have hundreds of generations, most of which can be ruled out without being parsed.
  const std::optional<std::string> text = os::try_read_file(lockfile_in(prefix));
  const auto is_lacking = [&](const lock::Package& package) {
    return text && (package.is_conda() || package.kind() == lock::Kind::wheel) &&
           !contains(*text, package.sha256.hex());
  };
  return std::ranges::none_of(other.packages, is_lacking) && content_of(read_target()) == content_of(other);
}

bool Generation::has_lockfile(const std::string& text) const {
  return os::try_read_file(lockfile_in(prefix)) == text;
}

bool Generation::is_owned_by(const fs::path& file) const {
  return lock::path_beside(owner) == lock::path_beside(file);
}

Generation generation_for(const std::string& name, const std::string& owner, const lock::Target& target) {
  Generation generation{.name = name, .number = 1, .owner = owner, .target = target.name, .env = target.env};
  for (const lock::Part& part : target.stack) generation.recipe_env.insert(part.env.begin(), part.env.end());
  return generation;
}

std::optional<std::uint64_t> generation_number(std::string_view name) {
  const auto [number, suffix] = cut(name, "-");
  return os::is_random_suffix(suffix) && !number.starts_with('0') ? parse_unsigned(number) : std::nullopt;
}

}  // namespace gpuenv::prefix
