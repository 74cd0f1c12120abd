#include "gpuenv/python/index_page.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/base/json_document.hpp"
#include "gpuenv/python/name.hpp"
#include "html.hpp"

namespace gpuenv::python {
namespace {

void require_api_version(std::string_view version) {
  if (parse_unsigned(cut(version, ".").first).value_or(1) > 1) {
    throw Error(Failure::download, fmt::format("it uses version {} of the Simple API", version))
        .with_hint("upgrade gpuenv");
  }
}

std::optional<Sha256> labelled_sha256(std::string_view text) {
  return Sha256::parse(cut(text, "sha256=").second.substr(0, 64));
}

/// Returns the file to which a link leads, or nullopt if it is not one of the package's. If `name` is empty, it is
/// taken from the link.
std::optional<IndexFile> file_at(const fetch::Url& page, std::string_view href, std::string name,
                                 const std::string& package) {
  const fetch::Url link(trim(href));
  if (name.empty()) name = link.file_name();
  auto parsed = name.ends_with(".whl") ? FileName::parse_wheel(name) : FileName::parse_sdist(name, package);
  if (!parsed || parsed->project != package || !is_word(name, "._-+!")) return std::nullopt;
  const std::string fragment = link.fragment();
  IndexFile file{std::move(name), std::move(*parsed), page, link.without_fragment(), labelled_sha256(fragment)};
  for (const std::string& setting : file.sha256 || fragment.empty() ? Strings() : split(fragment, '&')) {
    if (!file.other_digest) file.other_digest = Digest::parse(cut(setting, "=").first, cut(setting, "=").second);
  }
  return file;
}

std::vector<IndexFile> parse_html(const fetch::Response& page, const std::string& package) {
  std::vector<IndexFile> files;
  fetch::Url base = page.url;
  for (HtmlTag& tag : html_start_tags(page.body)) {
    auto& attributes = tag.attributes;
    if (tag.name == "meta" && attributes["name"] == "pypi:repository-version") {
      require_api_version(attributes["content"]);
    }
    if (tag.name == "base" && !attributes["href"].empty()) base = page.url.join(fetch::Url(attributes["href"]));
    auto file = tag.name == "a" ? file_at(base, attributes["href"], "", package) : std::nullopt;
    if (!file) continue;
    const char* sidecar = attributes.contains("data-core-metadata") ? "data-core-metadata" : "data-dist-info-metadata";
    file->has_sidecar = attributes.contains(sidecar) && attributes[sidecar] != "false";
    file->sidecar_sha256 = labelled_sha256(attributes[sidecar]);
    file->yanked = attributes.contains("data-yanked");
    file->requires_python = attributes["data-requires-python"];
    file->uploaded = attributes["data-upload-time"];
    files.push_back(std::move(*file));
  }
  return files;
}

/// Tells whether a page that lists no files is something else than an index, such as a login page. An index has no
/// reason to show any text on such a page, apart from its usual heading.
bool is_other_web_page(std::string_view html) {
  const std::string text = lower(html);
  for (const char* sign :
       {"links for", "repository-version", "index of", "directory listing", ".whl", ".tar.", ".zip", ".egg"}) {
    if (contains(text, sign)) return false;
  }
  const Strings pieces =
      split(cut(text, "<body").second.empty() ? std::string_view(text) : cut(text, "<body").second, '>');
  return std::any_of(pieces.begin(), pieces.end(),
                     [](const std::string& piece) { return words(cut(piece, "<").first).size() > 1; });
}

/// Tells whether a page seems to have been cut off. HTML may leave out its end tags, so their absence counts only if
/// the transfer cannot vouch for the page's length, or if the page would otherwise say that the index lacks the
/// package.
bool is_cut_short(const fetch::Response& page, bool lists_nothing) {
  if (!page.url.is_http()) return false;
  const std::string text = lower(trim(page.body));
  if (contains(text, "</html>") || contains(text, "</body>")) return false;
  const std::size_t last_tag = text.rfind('<');
  if (text.empty() || (last_tag != std::string::npos && text.find('>', last_tag) == std::string::npos)) return true;
  if (!lists_nothing && page.is_delimited) return false;
  return contains(text, "<!doctype") || contains(text, "<html") || contains(text, "<body") ||
         (!page.is_delimited && (lists_nothing || text.compare(last_tag, 2, "<a") == 0));
}

/// Reads `yanked` or `core-metadata`. Each is either a boolean, or a reason or a hash that stands for true.
bool is_set(const Value& value) {
  return value.present() && (value.kind() != Value::Kind::boolean || value.flag());
}

std::vector<IndexFile> parse_json_page(const fetch::Response& page, const std::string& package) {
  const JsonDocument document(page.body, "");
  require_api_version(document.member("meta")["api-version"].text_or("1.0"));
  std::vector<IndexFile> files;
  document.for_each_item("files", [&](const Value& entry) {
    auto file = file_at(page.url, entry["url"].text_or(""), entry["filename"].text_or(""), package);
    if (!file) return;
    if (auto digest = Sha256::parse(entry["hashes"]["sha256"].text_or(""))) file->sha256 = std::move(digest);
    for (const std::string& algorithm : Digest::algorithms()) {
      if (file->sha256 || file->other_digest) break;
      file->other_digest = Digest::parse(algorithm, entry["hashes"][algorithm].text_or(""));
    }
    const Value& sidecar = entry["core-metadata"].present() ? entry["core-metadata"] : entry["dist-info-metadata"];
    file->has_sidecar = is_set(sidecar);
    if (sidecar.is_map()) file->sidecar_sha256 = Sha256::parse(sidecar["sha256"].text_or(""));
    file->yanked = is_set(entry["yanked"]);
    file->size = parse_unsigned(entry["size"].text_or(""));
    file->requires_python = entry["requires-python"].text_or("");
    file->uploaded = entry["upload-time"].text_or("");
    files.push_back(std::move(*file));
  });
  return files;
}

}  // namespace

fetch::Url IndexFile::url() const {
  return page.join(link);
}

std::vector<IndexFile> parse_index_page(const fetch::Response& page, const std::string& package) {
  try {
    if (contains(page.header("content-type"), "json")) return parse_json_page(page, package);
    std::vector<IndexFile> files = parse_html(page, package);
    if (is_cut_short(page, files.empty())) throw Error(Failure::download, "it was cut short");
    if (files.empty() && is_other_web_page(page.body)) {
      throw Error(Failure::download, "it is some other web page")
          .with_hint("a proxy or a network's login page may be in the way");
    }
    return files;
  } catch (const Error& error) {
    throw error.within("cannot read the index page " + fetch::redacted(page.url)).as(Failure::download);
  }
}

bool links_to_distributions(const fetch::Response& page) {
  std::vector<HtmlTag> tags = html_start_tags(page.body);
  return std::ranges::any_of(tags, [](HtmlTag& tag) {
    const std::string file = tag.name == "a" ? fetch::Url(tag.attributes["href"]).file_name() : "";
    return file.ends_with(".whl") || FileName::parse_sdist(file, normalize_name(file.substr(0, file.rfind('-'))));
  });
}

bool is_page_of_links(const fetch::Url& url) {
  return url.file_name().ends_with(".html") || url.fragment() == "links";
}

}  // namespace gpuenv::python
