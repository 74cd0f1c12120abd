#include "gpuenv/manifest/direct_requirement.hpp"

#include <algorithm>

#include "gpuenv/base/text.hpp"

namespace gpuenv::manifest {

bool is_git_ref(std::string_view text) {
  return is_word(text, "._-/+@") && !text.starts_with('-');
}

bool is_direct_url(std::string_view url, bool of_git) {
  const auto [scheme, rest] = cut(url, "://");
  return !rest.empty() && !rest.starts_with('-') && std::none_of(url.begin(), url.end(), is_control) &&
         contains(of_git ? Strings{"http", "https", "ssh", "file"} : Strings{"http", "https"}, scheme);
}

}  // namespace gpuenv::manifest
