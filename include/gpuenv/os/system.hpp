// Facts about this machine and its terminal, and its shared libraries.
#pragma once

#include <optional>
#include <string>

#include "gpuenv/base/error.hpp"
#include "gpuenv/base/numeric_version.hpp"
#include "gpuenv/base/platform.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::os {

Platform platform();
std::optional<NumericVersion> glibc_version();
/// The directory in which WSL 2 shows the Windows driver's libraries; nothing on other systems.
std::optional<fs::path> wsl_driver_directory();
std::size_t core_count();
/// Bytes that new processes can take, within the limits of a container or a batch job.
std::uint64_t available_memory();

enum class Stream { output, errors };
/// The width in columns, or nothing when the stream is not a terminal.
std::optional<std::size_t> terminal_width(Stream stream);

/// While it lives, C libraries on this thread take text for UTF-8, whatever the user's locale is.
class Utf8Scope {
 public:
  Utf8Scope();
  Utf8Scope(const Utf8Scope&) = delete;
  Utf8Scope& operator=(const Utf8Scope&) = delete;
  ~Utf8Scope();

 private:
  void* previous_ = nullptr;
};

/// The distribution's own copy of a library, whatever LD_LIBRARY_PATH says.
std::optional<fs::path> system_library(const std::string& name);

/// The files of all libraries in this process, with links resolved.
Strings loaded_libraries();

/// A library loaded for the rest of the process's life: GPU libraries do not survive unloading.
class SharedLibrary {
 public:
  /// Searches as the loader does. Throws with the loader's message.
  explicit SharedLibrary(const std::string& name);

  /// The file that was loaded, with links resolved.
  [[nodiscard]] fs::path path() const;
  /// Null when the library has no such function.
  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }
  /// Throws when the library has no such function.
  template <class Function>
  void bind(const char* name, Function*& pointer) const {
    pointer = find<Function>(name);
    if (pointer == nullptr) throw Error(Failure::other, path().string() + " has no function " + name);
  }

 private:
  [[nodiscard]] void* address_of(const char* name) const;
  void* handle_;
};

}  // namespace gpuenv::os
