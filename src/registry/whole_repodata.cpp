#include "whole_repodata.hpp"

#include <utility>

#include "gpuenv/archive/zstd.hpp"

namespace gpuenv::registry {
namespace {

constexpr std::uint64_t max_repodata_size = 2'000'000'000;
/// A saved validator begins with this if it is that of repodata.json, and not that of repodata.json.zst.
constexpr std::string_view plain_mark = "plain ";

class SubdirLoader {
 public:
  SubdirLoader(fetch::Cache& cache, const fetch::Url& channel, std::string subdir)
      : cache_(cache),
        subdir_(std::move(subdir)),
        url_(channel / subdir_ / "repodata.json"),
        compressed_url_(channel / subdir_ / "repodata.json.zst"),
        path_(cache.file_for("repodata " + url_.without_credentials().str())),
        is_cached_(!url_.local_path()),
        is_offline_(is_cached_ && cache.fetcher().offline()),
        saved_(is_cached_ ? conda::Repodata::open(path_, subdir_) : std::nullopt) {}

  WholeRepodata load() {
    if (is_offline_ && (saved_ || cache_.recall(absence_key()))) return {std::move(saved_)};
    std::optional<Error> damage;
    if (auto repodata = read_compressed(damage)) return {std::move(repodata)};
    fetch::Response response;
    if (auto repodata = read_plain(response)) return {std::move(repodata)};
    if (damage) throw Error(*damage);
    if (response.status == 403) return {std::nullopt, response.as_error()};
    if (response.status != 404) throw response.as_error();
    if (is_cached_) cache_.remember(absence_key(), "");
    return {};
  }

 private:
  [[nodiscard]] std::string absence_key() const { return "no repodata " + url_.without_credentials().str(); }

  /// Asks whether the saved copy is current, if it came from the same file. Earlier releases kept whole responses as
  /// pages, which still serve offline.
  fetch::Response get(fetch::Request request) {
    if (is_offline_) return cache_.page(std::move(request))();
    const std::string_view validator = saved_ ? std::string_view(saved_->validator()) : "";
    const bool is_plain = validator.starts_with(plain_mark);
    if (!validator.empty() && is_plain == (request.url == url_)) {
      request.headers.emplace_back(validator.substr(is_plain ? plain_mark.size() : 0));
    }
    return cache_.fetcher().get(std::move(request))();
  }

  /// Returns nothing if the file is missing or damaged.
  std::optional<conda::Repodata> read_compressed(std::optional<Error>& damage) {
    const fetch::Response response = get({compressed_url_});
    if (response.status == 304 && saved_) return std::move(saved_);
    if (!response.ok()) return std::nullopt;
    conda::RepodataBuilder builder(path_.parent_path(), fetch::redacted(url_));
    // Damage may garble the text before the checksum shows it, so an error in the text counts only at the end.
    std::optional<Error> malformed;
    try {
      archive::decompress_zstd(response.body, max_repodata_size, [&](std::string_view piece) {
        try {
          if (!malformed) builder.feed(piece);
        } catch (const Error& error) {
          malformed = error;
        }
      });
    } catch (const Error& error) {
      damage = error.within(fetch::redacted(response.url));
      if (error.cause() != Cause::none) throw Error(*damage);  // The plain file would exceed the same limit.
      return std::nullopt;
    }
    if (malformed) throw Error(*malformed);
    return kept(builder, response.validator());
  }

  /// Returns nothing if the server does not send the file, and then `response` says why.
  std::optional<conda::Repodata> read_plain(fetch::Response& response) {
    // The transfer shares the builder, since it goes on for a while if the wait for it is interrupted.
    const auto builder = std::make_shared<std::optional<conda::RepodataBuilder>>();
    const auto take = [builder, directory = path_.parent_path(), origin = fetch::redacted(url_)](std::string_view piece,
                                                                                                 bool is_first) {
      if (is_first) builder->emplace(directory, origin);
      builder->value().feed(piece);
    };
    response = get({.url = url_, .size_limit = max_repodata_size, .sink = take});
    if (response.status == 304 && saved_) return std::move(saved_);
    if (!response.ok()) return std::nullopt;
    if (!*builder) {
      // An empty file is valid repodata, but only if the server really meant to send nothing.
      if (response.body.empty() && !response.is_delimited) {
        throw Error(Failure::download, fetch::redacted(url_) + " was cut short");
      }
      take(response.body, true);
    }
    const std::string validator = response.validator();
    conda::Repodata repodata = kept(builder->value(), validator.empty() ? "" : std::string(plain_mark) + validator);
    if (!is_offline_) cache_.forget_page(url_);
    return repodata;
  }

  /// The cache must hold no secret. A copy whose base URL had to be masked gets no validator, and so serves only
  /// offline.
  [[nodiscard]] conda::Repodata kept(conda::RepodataBuilder& builder, const std::string& validator) {
    const std::string& base_url = builder.end();
    const std::string masked = fetch::masked(base_url);
    saved_.reset();  // Windows does not replace a file that is open.
    if (is_cached_) builder.save(path_, masked == base_url ? validator : "", masked);
    return builder.finish(subdir_);
  }

  fetch::Cache& cache_;
  std::string subdir_;
  fetch::Url url_;
  fetch::Url compressed_url_;
  fs::path path_;
  bool is_cached_;  // A channel in a directory is read anew each time.
  bool is_offline_;
  std::optional<conda::Repodata> saved_;
};

}  // namespace

WholeRepodata WholeRepodata::load(fetch::Cache& cache, const fetch::Url& channel, const std::string& subdir) {
  return SubdirLoader(cache, channel, subdir).load();
}

}  // namespace gpuenv::registry
