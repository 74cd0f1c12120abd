#include "gpuenv/fetch/redaction.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/base/text.hpp"

namespace gpuenv::fetch {
namespace {

constexpr std::string_view stars = "***";

/// Returns the length of the credentials and their '@' in `rest`, which is the text after "://". People leave a slash
/// unescaped in a password, so "me:pa/ss@host" counts too. It is recognised because "pa" is not a port.
std::size_t credentials_length(std::string_view rest) {
  const std::string_view authority = cut(rest, "/").first;
  if (contains(authority, "@")) return authority.rfind('@') + 1;
  const bool has_no_port =
      contains(authority, ":") && !authority.starts_with('[') && !parse_unsigned(cut(authority, ":").second);
  return has_no_port ? rest.find('@') + 1 : 0;
}

/// Tells whether the segment after /t/ is a package's name and not a token. Some indexes sort their files by initial,
/// as in /packages/source/t/tqdm/tqdm-4.0.tar.gz.
bool names_a_package(const std::string& part, const std::string& file) {
  const auto folded = [](const std::string& name) { return replace_all(replace_all(lower(name), "_", "-"), ".", "-"); };
  return folded(part).starts_with('t') &&
         (&part == &file ? contains(file, ".") : folded(file).starts_with(folded(part) + "-"));
}

/// Masks the token that conda takes from /t/TOKEN anywhere in the path.
std::string without_token(std::string_view path) {
  Strings parts = split(path, '/');
  for (std::size_t i = 2; i < parts.size(); ++i) {
    if (parts[i - 1] == "t" && !parts[i].empty() && !names_a_package(parts[i], parts.back())) parts[i] = stars;
  }
  return join(parts, "/");
}

/// Tells whether a query parameter may be shown. Servers give their tokens any name, so only a few parameters that
/// choose a file or its form are taken to be harmless.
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

/// Returns the length of the link with which `text` begins. In JSON a backslash begins an escape, and only `\/` and
/// `\uXXXX` can belong to a URL.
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

std::string masked(std::string_view url) {
  std::string start;
  if (const auto [scheme, rest] = cut(url, "://");
      scheme != url && (lower(scheme) == "http" || lower(scheme) == "https")) {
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
    // Punctuation at the end belongs to the sentence around the URL.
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
