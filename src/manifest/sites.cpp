#include "gpuenv/manifest/sites.hpp"

#include <algorithm>

#include "gpuenv/fetch/url.hpp"

namespace gpuenv::manifest {
namespace {

/// The host and the path.
std::string without_scheme(std::string_view url) {
  return lower(cut(fetch::without_credentials(url), "://").second);
}

}  // namespace

const TextMap& built_in_urls() {
  static const TextMap addresses{{"conda-forge", "https://prefix.dev/conda-forge"},
                                 {"pytorch", "https://download.pytorch.org/whl"},
                                 {"paddle", "https://www.paddlepaddle.org.cn"},
                                 {"jax", "https://storage.googleapis.com/jax-releases"},
                                 {"nvidia", "https://developer.download.nvidia.com/compute"}};
  return addresses;
}

const TextMap& public_mirrors() {
  static const TextMap sites{{"aliyun", "https://mirrors.aliyun.com"},
                             {"tuna", "https://mirrors.tuna.tsinghua.edu.cn"},
                             {"ustc", "https://mirrors.ustc.edu.cn"}};
  return sites;
}

const Strings& framework_sources() {
  static const Strings names{"pytorch", "paddle", "jax"};
  return names;
}

bool is_frameworks_site(std::string_view url) {
  const std::string place = without_scheme(url) + "/";
  const auto is_under = [&](const std::string& site) { return place.starts_with(without_scheme(site) + "/"); };
  const bool is_on_a_mirror = std::any_of(public_mirrors().begin(), public_mirrors().end(),
                                          [&](const auto& mirror) { return is_under(mirror.second); });
  return std::any_of(framework_sources().begin(), framework_sources().end(), [&](const std::string& source) {
    const std::string& site = built_in_urls().at(source);
    return is_under(site) || is_under(replace_all(site, "www.", "")) || (is_on_a_mirror && contains(place, source));
  });
}

}  // namespace gpuenv::manifest
