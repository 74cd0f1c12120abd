// The secrets that a URL may hold, and how they are kept out of everything but the request itself.
#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/base/text.hpp"
#include "gpuenv/fetch/url.hpp"

namespace gpuenv::fetch {
namespace {

constexpr std::string_view stars = "***";

/// How much of what follows "://" is credentials, with their '@'. People also leave a slash or a hash in a password.
std::size_t credentials_length(std::string_view rest) {
  const std::string_view authority = cut(rest, "/").first;
  if (contains(authority, "@")) return authority.rfind('@') + 1;
  const bool has_no_port =
      contains(authority, ":") && !authority.starts_with('[') && !parse_unsigned(cut(authority, ":").second);
  return has_no_port ? rest.find('@') + 1 : 0;
}

/// Some indexes sort their files by initial, as in /packages/source/t/tqdm/tqdm-4.0.tar.gz, and that is no token.
bool names_a_package(const std::string& part, const std::string& file) {
  const auto folded = [](const std::string& name) { return replace_all(replace_all(lower(name), "_", "-"), ".", "-"); };
  return folded(part).starts_with('t') &&
         (&part == &file ? contains(file, ".") : folded(file).starts_with(folded(part) + "-"));
}

/// conda takes its token from /t/TOKEN anywhere in the path.
std::string without_token(std::string_view path) {
  Strings parts = split(path, '/');
  for (std::size_t i = 2; i < parts.size(); ++i) {
    if (parts[i - 1] == "t" && !parts[i].empty() && !names_a_package(parts[i], parts.back())) parts[i] = stars;
  }
  return join(parts, "/");
}

/// Servers give their tokens any name, so only these, which choose a file or its form, are shown.
bool is_harmless(std::string_view name, std::string_view value) {
  static const Strings names =
      words("api-version at dl download file filename format inline job path raw ref ref_type rev revision v version");
  return contains(names, lower(name)) && (value.empty() || is_word(value, "._-/%+"));
}

std::string masked_query(std::string_view query) {
  Strings parameters = split(query, '&');
  for (std::string& parameter : parameters) {
    const auto [name, value] = cut(parameter, "=");
    if (parameter.empty() || is_harmless(name, value)) continue;
    parameter = value.empty() || value == "=" ? std::string(stars) : fmt::format("{}={}", name, stars);
  }
  return join(parameters, "&");
}

/// In JSON, a backslash begins an escape. Only those for '/' and for characters such as '&' belong to a URL.
std::size_t link_length(std::string_view text) {
  for (std::size_t at = 0; (at = text.find_first_of(" \t\r\n\"'<>\\", at)) != std::string_view::npos; ++at) {
    if (!text.substr(at).starts_with("\\/") && !text.substr(at).starts_with("\\u")) return at;
  }
  return text.size();
}

}  // namespace

std::string without_credentials(std::string_view url) {
  const auto [scheme, rest] = cut(url, "://");
  const std::size_t at = cut(rest, "/").first.rfind('@');
  if (at == std::string_view::npos) return std::string(url);
  return fmt::format("{}://{}", scheme, rest.substr(at + 1));
}

std::string redacted(std::string_view url) {
  const auto [scheme, rest] = cut(url, "://");
  if (rest.empty() || rest.starts_with('/')) return std::string(cut(url, "?").first);
  return fmt::format("{}://{}", scheme, without_token(cut(rest.substr(credentials_length(rest)), "?").first));
}

std::string with_credentials(const std::string& url, std::string_view user, std::string_view password) {
  if (!is_http(url)) return url;
  const auto encoded = [](std::string_view text) { return replace_all(percent_encode(text), "/", "%2F"); };
  return fmt::format("{}://{}:{}@{}", cut(url, "://").first, encoded(user), encoded(password),
                     cut(without_credentials(url), "://").second);
}

std::string masked(std::string_view url) {
  std::string start;
  if (is_http(url)) {
    const auto [scheme, rest] = cut(url, "://");
    start = fmt::format("{}://{}", scheme, credentials_length(rest) > 0 ? "***@" : "");
    url = rest.substr(credentials_length(rest));
  }
  const std::string_view fragment = url.substr(std::min(url.find('#'), url.size()));
  url.remove_suffix(fragment.size());
  const auto [path, query] = cut(url, "?");
  return fmt::format("{}{}{}{}{}", start, without_token(path), path == url ? "" : "?", masked_query(query), fragment);
}

std::string censored(std::string_view text) {
  std::string out;
  for (std::size_t at = 0; (at = text.find("://")) != std::string_view::npos;) {
    const std::string before = lower(text.substr(at - std::min<std::size_t>(at, 5), std::min<std::size_t>(at, 5)));
    const std::size_t scheme = before == "https" ? 5 : before.ends_with("http") ? 4 : 0;
    std::size_t end = at + 3;
    if (scheme > 0) end += link_length(text.substr(end));
    // What closes a phrase around a URL is no part of it.
    while (scheme > 0 && contains(",.:;)", text.substr(end - 1, 1))) --end;
    out += text.substr(0, at - scheme);
    const std::string_view url = text.substr(at - scheme, end - at + scheme);
    out += scheme > 0 ? masked(url) : std::string(url);
    text.remove_prefix(end);
  }
  return out.append(text);
}

std::string censored_page(std::string_view page) {
  if (!contains(page, "?") && !contains(page, "/t/") && !contains(page, "@")) return std::string(page);
  std::string out;
  while (!page.empty()) {
    const std::string_view link = page.substr(0, std::max<std::size_t>(link_length(page), 1));
    out += contains(link, "?") || contains(link, "/t/") ? masked(link) : censored(link);
    page.remove_prefix(link.size());
  }
  return out;
}

}  // namespace gpuenv::fetch
