#include "gpuenv/fetch/url.hpp"

#include <fmt/core.h>

#include <charconv>
#include <memory>

#include "gpuenv/base/error.hpp"
#include "gpuenv/base/text.hpp"
#include "libcurl.hpp"

namespace gpuenv::fetch {
namespace {

class ParsedUrl {
 public:
  /// Applied to an earlier URL, `text` may be relative.
  bool apply(const std::string& text) {
    return curl().url_set(url_.get(), CURLUPART_URL, text.c_str(), 0) == CURLUE_OK;
  }

  [[nodiscard]] std::string get(CURLUPart part, unsigned flags = 0) const {
    char* text = nullptr;
    if (curl().url_get(url_.get(), part, &text, flags) != CURLUE_OK) return "";
    const std::unique_ptr<char, void (*)(void*)> owner(text, curl().free);
    return text;
  }

  void set(CURLUPart part, const std::string& text) {
    curl().url_set(url_.get(), part, text.empty() ? nullptr : text.c_str(), 0);
  }

  [[nodiscard]] std::string origin() const {
    return get(CURLUPART_SCHEME) + "://" + lower(get(CURLUPART_HOST)) + ":" + get(CURLUPART_PORT, CURLU_DEFAULT_PORT);
  }

 private:
  std::unique_ptr<CURLU, void (*)(CURLU*)> url_{curl().url(), curl().url_cleanup};
};

}  // namespace

bool is_http(std::string_view url) {
  const std::string scheme = lower(cut(url, "://").first);
  return contains(url, "://") && (scheme == "http" || scheme == "https");
}

std::optional<std::string> location_to_url(std::string_view address, const fs::path& relative_to) {
  address = trim(address);
  std::string url;
  if (is_http(address)) {
    url = replace_all(address, " ", "%20");
    if (!ParsedUrl().apply(url)) return std::nullopt;
  } else if (const auto path = local_path(address)) {
    url = file_url(*path);
  } else if (address.empty() || contains(address, "://")) {
    return std::nullopt;
  } else {
    url = file_url(relative_to / address);
  }
  while (url.ends_with('/')) url.pop_back();
  return url;
}

std::string file_url(const fs::path& path) {
  return "file://" + percent_encode(fs::absolute(path).lexically_normal().string());
}

std::optional<fs::path> local_path(std::string_view url) {
  if (!url.starts_with("file://")) return std::nullopt;
  return percent_decode(url.substr(url.starts_with("file://localhost/") ? 16 : 7));
}

std::string resolve_link(const std::string& base, const std::string& link) {
  ParsedUrl url;
  const bool base_is_valid = url.apply(base);
  const std::string origin = url.origin();
  const std::string user = url.get(CURLUPART_USER);
  const std::string password = url.get(CURLUPART_PASSWORD);
  const bool valid = base_is_valid && url.apply(replace_all(link, " ", "%20"));
  std::string resolved = url.get(CURLUPART_URL);
  if (!valid || !(is_http(resolved) || (local_path(base) && local_path(resolved)))) {
    throw Error(Failure::download,
                fmt::format("{} links to {}, which gpuenv does not follow", redacted(base), redacted(link)));
  }
  if (user.empty() || url.origin() != origin || !url.get(CURLUPART_USER).empty()) return resolved;
  url.set(CURLUPART_USER, user);
  url.set(CURLUPART_PASSWORD, password);
  return url.get(CURLUPART_URL);
}

std::string percent_decode(std::string_view text) {
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned byte = 0;
    const char* digits = text.data() + i + 1;
    if (text[i] == '%' && i + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      out += static_cast<char>(byte);
      i += 2;
    } else {
      out += text[i];
    }
  }
  return out;
}

std::string percent_encode(std::string_view text) {
  std::string out;
  for (const char c : text) {
    out += is_word({&c, 1}, "/-._~") ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return out;
}

}  // namespace gpuenv::fetch
