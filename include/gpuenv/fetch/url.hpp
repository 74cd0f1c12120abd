#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "gpuenv/os/file.hpp"

namespace gpuenv::fetch {

bool is_http(std::string_view url);

/// An address as a person gives it (HTTP(S), file:// or a directory) as a URL without a final slash.
/// Nothing when it is of another scheme or malformed.
std::optional<std::string> location_to_url(std::string_view address, const fs::path& relative_to);
std::string file_url(const fs::path& path);
/// The path of a file:// URL; nothing for any other.
std::optional<fs::path> local_path(std::string_view url);

/// `link` as seen from the page at `base`. The base's credentials go along to its own origin only,
/// and a remote page cannot point at a local file: that is Failure::download.
std::string resolve_link(const std::string& base, const std::string& link);
/// The URL without credentials and query, fit for messages.
std::string redacted(std::string_view url);
std::string without_credentials(std::string_view url);
/// In place of any that it has. Other URLs than HTTP(S) stay as they are.
std::string with_credentials(const std::string& url, std::string_view user, std::string_view password);
/// A URL or a relative link with `***` for each secret: the user and password, the token of conda's /t/TOKEN, and the
/// values in its query, except those of a few parameters that are known to be harmless. Lockfiles hold the result, so a
/// URL that stays as it is today must always do so.
std::string masked(std::string_view url);
/// Any text, with its HTTP(S) URLs masked.
std::string censored(std::string_view text);
/// An HTML or JSON page, with its relative links masked too.
std::string censored_page(std::string_view page);

std::string percent_decode(std::string_view text);
/// Leaves slashes as they are.
std::string percent_encode(std::string_view text);

}  // namespace gpuenv::fetch
