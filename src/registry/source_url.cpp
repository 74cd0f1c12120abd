#include "gpuenv/registry/source_url.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/base/error.hpp"
#include "gpuenv/fetch/url.hpp"

namespace gpuenv::registry {

SourceUrl parse_source_url(const std::string& text, const std::string& origin, const fs::path& relative_to) {
  Strings texts = words(text);
  if (texts.empty() ||
      !std::all_of(texts.begin(), texts.end(), [](const std::string& each) { return fetch::Url(each).has_scheme(); })) {
    texts = split(trim(text), '\n');
  }
  Strings urls;
  for (const std::string& each : texts) {
    const auto url = fetch::Url::from_setting(each, relative_to);
    if (!url) {
      throw Error(Failure::input, fmt::format("'{}' (from {}) is not an http, https or file URL, nor a directory",
                                              fetch::redacted(each), origin))
          .with_hint(contains(each, "@") ? "in a password, write '/', '#' and '?' as %2F, %23 and %3F" : "");
    }
    urls.push_back(url->str());
  }
  return {urls.front(), origin, {urls.begin() + 1, urls.end()}};
}

}  // namespace gpuenv::registry
