#pragma once

#include "gpuenv/base/value.hpp"
#include "gpuenv/nvidia/probe/declarations.hpp"
#include "gpuenv/os/system.hpp"

namespace gpuenv::nvidia::probe {

/// Tells the parent process which step comes next, so that it can name the step if that hangs or crashes.
void announce(std::string_view step);

/// One of NVIDIA's libraries, loaded into this process. A subclass declares its functions with GPUENV_FUNCTION.
class Library {
 public:
  /// Loads the library. `error_function` names its function that turns a status into text.
  Library(const std::string& name, const char* error_function);

  [[nodiscard]] const os::SharedLibrary& file() const { return file_; }
  /// Throws Failure::verification, naming `call`, unless `status` means success.
  void check(int status, const char* call) const;
  /// Returns a map with the library's `path` and, if it reports one, its `version`.
  [[nodiscard]] Value describe() const;

 private:
  os::SharedLibrary file_;
  const char* (*error_name_)(int);
};

/// Asks a library for its version. The result is empty for a library that cannot tell without a driver.
std::string reported_version(const os::SharedLibrary& library, std::string_view stem);

template <class Signature>
struct Function;

/// A function of a `Library`. Calling it announces the step, and throws if the status is an error. The symbol is looked
/// up only then, since old releases lack some functions.
template <class... Parameters>
struct Function<int(Parameters...)> {
  const Library& library;
  const char* name;

  [[nodiscard]] bool exists() const { return library.file().template find<int(Parameters...)>(name) != nullptr; }
  [[nodiscard]] int status_of(Parameters... arguments) const {
    int (*function)(Parameters...) = nullptr;
    library.file().bind(name, function);
    announce(name);
    return function(arguments...);
  }
  void operator()(Parameters... arguments) const { library.check(status_of(arguments...), name); }
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): the second argument is a parameter list
#define GPUENV_FUNCTION(name, parameters) Function<int parameters> name{*this, #name};

}  // namespace gpuenv::nvidia::probe
