// Credentials that reach gpuenv through environment variables.
#pragma once

#include "gpuenv/fetch/url.hpp"
#include "gpuenv/os/process.hpp"

namespace gpuenv::registry {

/// Adds the user name and password that the variables give for `source`, if there are any.
fetch::Url authenticated(const fetch::Url& url, const std::string& source, const os::Environment& environment);

/// Removes the variables that may hold a source's credentials. Code from packages runs in the result.
os::Environment without_secrets(os::Environment environment);

}  // namespace gpuenv::registry
