// Which file the system's loader takes for a name, and what is wrong when it takes none.
#pragma once

#include "binaries.hpp"
#include "context.hpp"

namespace gpuenv::verify {

/// The directories of a variable such as LD_LIBRARY_PATH.
std::vector<fs::path> directories_in(const os::Environment& environment, const std::string& variable);

/// Where the loader looks when `openers` ask for a library by name, before it turns to the system's cache.
class SearchPath {
 public:
  /// They run inside the context's Python.
  SearchPath(const Context& context, const std::vector<fs::path>& openers);

  void prepend(const fs::path& directory) { directories_.insert(directories_.begin(), directory); }
  /// A path, or else `name` again.
  [[nodiscard]] std::string find(const std::string& name) const;

 private:
  std::vector<fs::path> directories_;
};

struct Trace {
  std::map<std::string, fs::path> toolkit;  // NVIDIA's libraries by name; empty for one that is not found
  std::vector<Finding> findings;            // symbol versions that are missing
};
/// What the real loader links to a framework's binaries when Python loads them. None of their code runs.
Trace trace(const Context& context, const std::vector<Binary>& binaries, const std::string& package);

/// What the system's cache and default directories have of `names`.
std::map<std::string, fs::path> find_in_system(const Context& context, const Strings& names);

/// For one entry of an answer's `libraries` that has an error.
Finding load_failure(const Context& context, const std::string& name, const std::string& error);
/// Whether that error is only the lack of a driver, on a host that has none.
bool needs_absent_driver(const Context& context, const std::string& error);
/// `file` is loaded although the environment has its own.
Finding shadowed(const Context& context, Status status, const std::string& subject, const fs::path& file);
/// A stub of the driver on LD_LIBRARY_PATH, and binaries that this glibc will not load.
std::vector<Finding> obstacles(const Context& context, const std::vector<Binary>& binaries, Status for_stub);

}  // namespace gpuenv::verify
