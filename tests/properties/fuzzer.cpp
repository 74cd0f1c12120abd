// These are libFuzzer's entry points. scripts/fuzz names the property to check in GPUENV_PROPERTY.
#include <cstdlib>

#include "gpuenv/os/files.hpp"
#include "gpuenv/os/process.hpp"
#include "properties.hpp"

namespace {

bool (*check)(std::string_view) = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names

/// Puts the examples into the corpus, whose directory is the last argument.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  using namespace gpuenv;
  const fs::path corpus = (*arguments)[*count - 1];
  for (const testing::Property& property : testing::properties()) {
    if (property.name != os::lookup(os::current_environment(), "GPUENV_PROPERTY")) continue;
    check = property.check;
    for (const std::string& example : property.examples) {
      if (fs::is_directory(corpus)) os::write_file(corpus / Sha256::of(example).hex(), example);
    }
  }
  if (check == nullptr) std::abort();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  check({data, size});
  return 0;
}

// NOLINTEND(readability-identifier-naming)
