#include "testing.hpp"

#include <iostream>

namespace gpuenv::testing {

void skip(const std::string& reason) {
  std::cout << "SKIPPED: " << reason << "\n";
}

Value vectors(const std::string& name) {
  const auto text = os::try_read_file(source_path("../shared/conformance") / name);
  if (!text) skip("../shared/conformance/" + name + " is absent");
  return text ? parse_json(*text, name) : Value();
}

fs::path source_path(const std::string& relative) {
  return fs::path(GPUENV_SOURCE_DIR) / relative;
}

os::ScopedDirectory temporary_directory() {
  return os::ScopedDirectory::temporary(fs::temp_directory_path());
}

Error thrown_by(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  }
  return {Failure::other, "nothing was thrown"};
}

std::string message_of(const std::function<void()>& action) {
  const Error error = thrown_by(action);
  std::string text = (error.location().file.empty() ? "" : error.location().str() + ": ") + error.what();
  for (const std::string& hint : error.hints()) text += " [" + hint + "]";
  return text;
}

}  // namespace gpuenv::testing
