#pragma once

#include <chrono>
#include <cstddef>
#include <string>

namespace gpuenv::fetch {

struct FetchOptions {
  bool offline = false;  // If this is set, every HTTP transfer fails at once.
  std::string ca_bundle;
  std::size_t connections = 8;
  int retries = 3;
  std::chrono::milliseconds first_backoff{250};  // The wait doubles with each retry.
  std::chrono::seconds stall_limit{60};
  std::string ca_directory;
  std::string netrc;  // If this is empty, the file in the user's home is used.
};

}  // namespace gpuenv::fetch
