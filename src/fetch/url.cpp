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

bool is_http(std::string_view url) {
  const std::string scheme = lower(cut(url, "://").first);
  return contains(url, "://") && (scheme == "http" || scheme == "https");
}

/// How much of what follows "://" is credentials, with their '@'. People also leave a slash or a hash in a password.
std::size_t credentials_length(std::string_view rest) {
  const std::string_view authority = cut(rest, "/").first;
  if (contains(authority, "@")) return authority.rfind('@') + 1;
  const bool has_no_port =
      contains(authority, ":") && !authority.starts_with('[') && !parse_unsigned(cut(authority, ":").second);
  return has_no_port ? rest.find('@') + 1 : 0;
}

/// conda's tokens are in the path: /t/<token>/channel.
std::string without_token(std::string_view address) {
  const auto [host, path] = cut(address, "/");
  if (host.empty() || !path.starts_with("t/")) return std::string(address);
  return fmt::format("{}/t/***/{}", host, cut(path.substr(2), "/").second);
}

}  // namespace

std::optional<std::string> address_to_url(std::string_view address, const fs::path& relative_to) {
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

std::string without_credentials(std::string_view url) {
  const auto [scheme, rest] = cut(url, "://");
  const std::size_t at = cut(rest, "/").first.rfind('@');
  if (at == std::string_view::npos) return std::string(url);
  return fmt::format("{}://{}", scheme, rest.substr(at + 1));
}

std::string redacted(std::string_view url) {
  const auto [scheme, rest] = cut(url, "://");
  if (rest.empty()) return std::string(cut(url, "?").first);
  return fmt::format("{}://{}", scheme, without_token(cut(rest.substr(credentials_length(rest)), "?").first));
}

std::string with_credentials(const std::string& url, std::string_view user, std::string_view password) {
  if (!is_http(url)) return url;
  const auto encoded = [](std::string_view text) { return replace_all(percent_encode(text), "/", "%2F"); };
  return fmt::format("{}://{}:{}@{}", cut(url, "://").first, encoded(user), encoded(password),
                     cut(without_credentials(url), "://").second);
}

std::string censored(std::string_view text) {
  std::string out;
  for (std::size_t at = 0; (at = text.find("://")) != std::string_view::npos;) {
    const bool is_web = text.substr(0, at).ends_with("http") || text.substr(0, at).ends_with("https");
    out += text.substr(0, at + 3);
    text.remove_prefix(at + 3);
    if (!is_web) continue;
    const std::string_view rest = text.substr(0, text.find_first_of(" \n\"'"));
    const std::size_t hidden = credentials_length(rest);
    out += (hidden > 0 ? "***@" : "") + without_token(rest.substr(hidden));
    text.remove_prefix(rest.size());
  }
  return out.append(text);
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
