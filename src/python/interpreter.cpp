#include "gpuenv/python/interpreter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace gpuenv::python {
namespace {

struct LegacyTag {
  std::string_view name;
  std::uint64_t glibc_minor;
};
constexpr std::array<LegacyTag, 3> legacy_tags{{{"manylinux2014", 17}, {"manylinux2010", 12}, {"manylinux1", 5}}};
constexpr std::uint64_t newest_imaginable_glibc = 200;

Strings platform_tags(const Interpreter& interpreter) {
  if (!is_linux(interpreter.platform)) return {"win_amd64"};
  const std::string processor = processor_of(interpreter.platform);
  const std::uint64_t oldest = interpreter.platform == Platform::linux_64 ? 5 : 17;
  Strings tags;
  for (std::uint64_t minor = std::min(interpreter.glibc.part(1), newest_imaginable_glibc); minor >= oldest; --minor) {
    tags.push_back(fmt::format("manylinux_2_{}_{}", minor, processor));
    for (const LegacyTag& legacy : legacy_tags) {
      if (legacy.glibc_minor == minor) tags.push_back(fmt::format("{}_{}", legacy.name, processor));
    }
  }
  tags.push_back("linux_" + processor);
  return tags;
}

std::string_view platform_part(std::string_view tag) {
  return tag.substr(tag.rfind('-') + 1);
}

std::optional<std::uint64_t> glibc_minor_of(std::string_view platform) {
  for (const LegacyTag& legacy : legacy_tags) {
    if (cut(platform, "_").first == legacy.name) return legacy.glibc_minor;
  }
  return parse_unsigned(cut(cut(platform, "manylinux_2_").second, "_").first);
}

}  // namespace

std::string Interpreter::minor() const {
  return fmt::format("{}.{}", version.part(0), version.part(1));
}

std::string Interpreter::abi() const {
  const bool python2 = version.part(0) == 2;
  const char* flags = free_threaded                    ? "t"
                      : python2 && is_linux(platform)  ? "mu"
                      : python2 || version.part(1) < 8 ? "m"
                                                       : "";
  return fmt::format("cp{}{}{}", version.part(0), version.part(1), flags);
}

MarkerEnvironment Interpreter::markers() const {
  const bool on_linux = is_linux(platform);
  return {{"implementation_name", "cpython"},
          {"implementation_version", version.str()},
          {"os_name", on_linux ? "posix" : "nt"},
          {"platform_machine", on_linux ? processor_of(platform) : "AMD64"},
          {"platform_python_implementation", "CPython"},
          {"platform_system", on_linux ? "Linux" : "Windows"},
          {"python_full_version", version.str()},
          {"python_version", minor()},
          {"sys_platform", !on_linux              ? "win32"
                           : version.part(0) == 2 ? "linux2"
                                                  : "linux"}};
}

bool Interpreter::satisfies(const SpecifierSet& requires_python) const {
  return requires_python.contains(Version{.release = version.release});
}

TagOrder::TagOrder(const Interpreter& interpreter) : platforms_(platform_tags(interpreter)) {
  const std::uint64_t major = interpreter.version.part(0);
  const std::uint64_t minor = interpreter.version.part(1);
  const auto add = [&](const std::string& python, const std::string& abi, const Strings& platforms) {
    for (const std::string& platform : platforms) {
      ranks_.emplace(fmt::format("{}-{}-{}", python, abi, platform), ranks_.size());
    }
  };

  const std::string cpython = fmt::format("cp{}{}", major, minor);
  const bool has_stable_abi = major == 3 && !interpreter.free_threaded;
  add(cpython, interpreter.abi(), platforms_);
  if (has_stable_abi) add(cpython, "abi3", platforms_);
  add(cpython, "none", platforms_);
  for (std::uint64_t older = minor; has_stable_abi && older-- > 2;) {
    add(fmt::format("cp3{}", older), "abi3", platforms_);
  }

  Strings generic{fmt::format("py{}{}", major, minor), fmt::format("py{}", major)};
  for (std::uint64_t older = minor; older-- > 0;) generic.push_back(fmt::format("py{}{}", major, older));
  for (const std::string& python : generic) add(python, "none", platforms_);
  add(cpython, "none", {"any"});
  for (const std::string& python : generic) add(python, "none", {"any"});
}

std::optional<std::size_t> TagOrder::rank(const Strings& tags) const {
  std::optional<std::size_t> best;
  for (const std::string& tag : tags) {
    if (const auto found = ranks_.find(tag); found != ranks_.end()) {
      best = std::min(found->second, best.value_or(found->second));
    }
  }
  return best;
}

bool TagOrder::fits_platform(const Strings& tags) const {
  return std::any_of(tags.begin(), tags.end(), [&](const std::string& tag) {
    return platform_part(tag) == "any" || contains(platforms_, platform_part(tag));
  });
}

std::optional<NumericVersion> glibc_needed(const Strings& tags) {
  std::optional<std::uint64_t> oldest;
  for (const std::string& tag : tags) {
    if (const auto minor = glibc_minor_of(platform_part(tag))) oldest = std::min(*minor, oldest.value_or(*minor));
  }
  if (!oldest) return std::nullopt;
  return NumericVersion::of(2, *oldest);
}

}  // namespace gpuenv::python
