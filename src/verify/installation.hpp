// What is installed in a Python environment that has no lock, and the checks that only such a one needs.
#pragma once

#include "checks.hpp"
#include "gpuenv/python/metadata.hpp"

namespace gpuenv::verify {

struct Distribution {
  std::string project;
  python::Version version;
  python::Metadata metadata;
  fs::path directory;  // its .dist-info or .egg-info
  bool by_conda = false;
};

struct InstalledFramework {
  const recipe::Recipe* recipe = nullptr;
  std::vector<const Distribution*> distributions;  // more than one overwrite each other; GPU builds first
  Import import;
  const recipe::Release* build = nullptr;  // null when the recipe does not describe it

  [[nodiscard]] const Distribution& main() const { return *distributions.front(); }
  [[nodiscard]] Framework described() const;
  [[nodiscard]] bool failed_with(std::string_view cause) const;
  /// The CUDA that it was built with.
  [[nodiscard]] std::optional<NumericVersion> cuda() const;
};

struct Installation {
  python::Version python;
  std::map<std::string, Distribution> distributions;  // by project; of each, the first on sys.path
  std::vector<InstalledFramework> frameworks;
  std::vector<Binary> binaries;
  std::map<std::string, fs::path> toolkit;  // its own copies of NVIDIA's libraries, by file name

  /// Whether a project is a framework's, or must be of the same build as one.
  [[nodiscard]] const recipe::Recipe* framework_of(const std::string& project) const;
};

/// `survey` is child.py's.
Installation read_installation(const Context& context, const Value& survey);

Check check_packages(const Context& context, const Installation& installation);

struct Loading {
  Check check;
  std::map<std::string, fs::path> files;  // NVIDIA's libraries that the frameworks get, by name
};
Loading check_loading(const Context& context, const Installation& installation);

/// `loaded` is the above.
Check check_toolkits(const Context& context, const Installation& installation,
                     const std::map<std::string, fs::path>& loaded);

}  // namespace gpuenv::verify
