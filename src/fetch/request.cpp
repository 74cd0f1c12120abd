#include "gpuenv/fetch/request.hpp"

#include <fmt/core.h>

namespace gpuenv::fetch {

std::string Response::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

Error Response::as_error() const {
  const std::string where = redacted(url);
  if (status == 404 || status == 410) {
    return Error(Failure::download, where + " does not exist").with_cause(Cause::not_found);
  }
  const bool denied = status == 401 || status == 403;
  return Error(Failure::download, fmt::format("{} answered with HTTP status {}", where, status))
      .with_hint(denied ? "if this source needs credentials, put them in ~/.netrc, or in "
                          "GPUENV_USERNAME_<SOURCE> and GPUENV_PASSWORD_<SOURCE>"
                        : "");
}

}  // namespace gpuenv::fetch
