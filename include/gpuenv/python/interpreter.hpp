// What a CPython on some target accepts, worked out without running it.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "gpuenv/base/platform.hpp"
#include "gpuenv/python/requirement.hpp"

namespace gpuenv::python {

struct Interpreter {
  Version version;
  bool free_threaded = false;
  Platform platform = Platform::linux_64;
  NumericVersion glibc;

  /// "3.8".
  [[nodiscard]] std::string minor() const;
  /// "cp38", "cp36m", "cp313t". Interpreters of one platform with the same ABI take the same wheels.
  [[nodiscard]] std::string abi() const;
  [[nodiscard]] MarkerEnvironment markers() const;
  /// Whether a Requires-Python admits it. As with pip, 3.14.0rc1 counts as 3.14.0.
  [[nodiscard]] bool satisfies(const SpecifierSet& requires_python) const;
};

/// The wheel tags that an interpreter accepts, in order of preference.
class TagOrder {
 public:
  explicit TagOrder(const Interpreter& interpreter);

  /// The best place among `tags`, lower being better; nothing when none is accepted.
  [[nodiscard]] std::optional<std::size_t> rank(const Strings& tags) const;
  /// Whether one of `tags` is for this platform, whichever Python it wants.
  [[nodiscard]] bool fits_platform(const Strings& tags) const;

 private:
  Strings platforms_;
  std::unordered_map<std::string, std::size_t> ranks_;
};

/// The oldest glibc on which a wheel with these tags runs; nothing when they do not say.
std::optional<NumericVersion> glibc_needed(const Strings& tags);

}  // namespace gpuenv::python
