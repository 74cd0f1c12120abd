// Works out which wheels and markers apply to a CPython on some target, without running it.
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

  /// Returns the version's first two numbers, such as "3.8".
  [[nodiscard]] std::string minor() const;
  /// Returns the ABI tag, such as "cp38", "cp36m" or "cp313t". Interpreters with one platform and ABI take the same
  /// wheels.
  [[nodiscard]] std::string abi() const;
  [[nodiscard]] MarkerEnvironment markers() const;
  /// Tells whether a Requires-Python admits this interpreter. As with pip, 3.14.0rc1 counts as 3.14.0.
  [[nodiscard]] bool satisfies(const SpecifierSet& requires_python) const;
};

/// The wheel tags that an interpreter accepts, in order of preference.
class TagOrder {
 public:
  explicit TagOrder(const Interpreter& interpreter);

  /// Returns the rank of the best of `tags`, where lower is better, or nullopt when none of them is accepted.
  [[nodiscard]] std::optional<std::size_t> rank(const Strings& tags) const;
  /// Tells whether one of `tags` is for this platform, whichever Python it asks for.
  [[nodiscard]] bool fits_platform(const Strings& tags) const;

 private:
  Strings platforms_;
  std::unordered_map<std::string, std::size_t> ranks_;
};

/// Returns the oldest glibc on which a wheel with these tags runs, or nullopt when the tags do not say.
std::optional<NumericVersion> glibc_needed(const Strings& tags);

}  // namespace gpuenv::python
