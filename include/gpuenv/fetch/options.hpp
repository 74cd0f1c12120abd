#pragma once

#include <chrono>
#include <cstddef>
#include <string>

namespace gpuenv::fetch {

struct FetchOptions {
  bool offline = false;                   // If this is set, every HTTP transfer fails at once.
  std::size_t downloads = 8;              // This many files are downloaded at once.
  std::size_t download_connections = 16;  // The downloads use this many connections at most, with those for ranges.
  std::size_t requests = 48;              // This many other requests run beside them. They are small, and mostly wait.
  int retries = 3;
  std::chrono::milliseconds first_backoff{250};  // The wait doubles with each retry.
  std::chrono::seconds stall_limit{60};
  std::string netrc;  // If this is empty, the file in the user's home is used.
};

}  // namespace gpuenv::fetch
