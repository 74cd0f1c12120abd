// Keeps the secrets that a URL may hold out of everything but the request itself.
//
// These functions scan text and use no URL parser, because they matter most for what a parser rejects. A password with
// an unescaped '/' makes a URL malformed, and the error that says so must not show it.
#pragma once

#include <string>
#include <string_view>

namespace gpuenv::fetch {

/// Returns a URL that is fit for a message. It has no credentials and no query, and `***` in place of a conda token.
std::string redacted(std::string_view url);
/// Removes the user name and the password, and leaves the rest as it is.
std::string without_credentials(std::string_view url);
/// Puts `***` in place of each secret in a URL or a relative link. The secrets are the user name and password, the
/// token in conda's /t/TOKEN, and the values in the query, except those of a few parameters that are known to be
/// harmless.
///
///     https://me:pw@example.org/t/abc/a.whl?ref=main&sig=xyz
///     https://***@example.org/t/***/a.whl?ref=main&sig=***
///
/// Lockfiles and the keys of the cache hold the result, so it must never change for any URL.
std::string masked(std::string_view url);
/// Masks each HTTP(S) URL in any text.
std::string censored(std::string_view text);
/// Masks the URLs in an HTML or JSON page, and its relative links too.
std::string censored_page(std::string_view page);

}  // namespace gpuenv::fetch
