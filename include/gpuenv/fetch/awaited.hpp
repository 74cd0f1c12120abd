// Names a request in the few words that a status line has room for. The words hold no credentials.
#pragma once

#include "gpuenv/fetch/url.hpp"

namespace gpuenv::fetch {

/// Returns "the page of numpy", "the metadata of a-1-py3-none-any.whl", "noarch/repodata.json" or a file's name.
std::string subject_of(const Url& url);
/// Returns the host, and the port if the URL gives one.
std::string host_of(const Url& url);

}  // namespace gpuenv::fetch
