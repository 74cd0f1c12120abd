#pragma once

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <functional>
#include <string>

#include "gpuenv/base/value.hpp"
#include "gpuenv/os/files.hpp"

namespace gpuenv::testing {

/// Reports a skipped test in a way that CTest recognises, since Catch2 2 has no way of its own.
void skip(const std::string& reason);

/// Reads a file of ../shared/conformance. If it is absent, this reports a skip and returns null.
Value vectors(const std::string& name);

fs::path source_path(const std::string& relative);
os::ScopedDirectory temporary_directory();

/// Returns the error that `action` throws, or else one that says "nothing was thrown".
Error thrown_by(const std::function<void()>& action);
/// Returns that error as "file:line: message [hint]".
std::string message_of(const std::function<void()>& action);

template <class T>
T parsed(std::string_view text) {
  auto result = T::parse(text);
  if (!result) throw Error(Failure::input, "'" + std::string(text) + "' does not parse");
  return *std::move(result);
}

}  // namespace gpuenv::testing
