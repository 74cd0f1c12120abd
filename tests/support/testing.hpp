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

/// Says so in a way that CTest reports as a skip. Catch2 2 has no skip of its own.
void skip(const std::string& reason);

/// A file of ../shared/conformance. When it is absent: null, and a skip.
Value vectors(const std::string& name);

fs::path source_path(const std::string& relative);
os::ScopedDirectory temporary_directory();

/// What `action` throws; an error saying "nothing was thrown" if it does not.
Error thrown_by(const std::function<void()>& action);
/// "file:line: message [hint]".
std::string message_of(const std::function<void()>& action);

template <class T>
T parsed(std::string_view text) {
  auto result = T::parse(text);
  if (!result) throw Error(Failure::input, "'" + std::string(text) + "' does not parse");
  return *std::move(result);
}

}  // namespace gpuenv::testing
