#pragma once

#include "gpuenv/base/value.hpp"
#include "gpuenv/nvidia/probe/declarations.hpp"
#include "gpuenv/os/system.hpp"

namespace gpuenv::nvidia::probe {

/// Tells the parent what comes next, in case it never ends.
void announce(std::string_view step);

/// One of NVIDIA's libraries.
class Library {
 public:
  /// `error_function` gives a status its name.
  Library(const std::string& name, const char* error_function);

  [[nodiscard]] const os::SharedLibrary& file() const { return file_; }
  /// Throws unless `status` is success.
  void check(int status, const char* call) const;
  /// {path, version}.
  [[nodiscard]] Value describe() const;

 private:
  os::SharedLibrary file_;
  const char* (*error_name_)(int);
};

/// What a library says its version is, for those that can without a driver; else empty.
std::string reported_version(const os::SharedLibrary& library, std::string_view stem);

template <class Signature>
struct Function;

/// Looked up when called, since old releases lack some.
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
