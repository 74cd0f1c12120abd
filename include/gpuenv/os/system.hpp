// Facts about this machine, this process's standard streams, and its shared libraries.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "gpuenv/base/error.hpp"
#include "gpuenv/base/numeric_version.hpp"
#include "gpuenv/base/platform.hpp"
#include "gpuenv/os/file.hpp"
#include "gpuenv/os/limits.hpp"

namespace gpuenv::os {

Platform platform();
std::optional<NumericVersion> glibc_version();
/// Returns the directory in which WSL 2 shows the Windows driver's libraries, or nullopt on any other system.
std::optional<fs::path> wsl_driver_directory();

enum class Stream { output, errors };
/// Returns the width in columns, or nullopt when the stream is not a terminal.
std::optional<std::size_t> terminal_width(Stream stream);
/// Writes `bytes` and flushes the stream. Returns whether that succeeded.
bool write_to(Stream stream, std::string_view bytes);
/// Tells whether `path` leads to the file, pipe or terminal that is this process's standard output.
bool is_standard_output(const fs::path& path);

/// While an object of this class lives, C libraries on its thread take text to be UTF-8, whatever the user's locale is.
class Utf8Scope {
 public:
  Utf8Scope();
  Utf8Scope(const Utf8Scope&) = delete;
  Utf8Scope& operator=(const Utf8Scope&) = delete;
  ~Utf8Scope();

 private:
  void* previous_ = nullptr;
};

/// Finds the operating system's own copy of a library, whatever LD_LIBRARY_PATH says.
std::optional<fs::path> system_library(const std::string& name);

/// Lists the files of all libraries in this process, with symlinks resolved.
Strings loaded_libraries();

/// A library that stays loaded for the rest of the process's life, because GPU libraries do not survive unloading.
class SharedLibrary {
 public:
  /// Searches for the library as the dynamic loader does. A failure throws with the loader's message.
  explicit SharedLibrary(const std::string& name);

  /// Returns the file that was loaded, with symlinks resolved.
  [[nodiscard]] fs::path path() const;
  /// Returns null when the library has no such function.
  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }
  /// Sets `pointer` to a function, and throws when the library has no such function.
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
