#include "gpuenv/conda/repodata.hpp"

#include <map>

#include "gpuenv/base/value.hpp"
#include "repodata_cache.hpp"
#include "repodata_json.hpp"

namespace gpuenv::conda {
namespace {

// A larger timestamp would be after the year 9999, so it must be in milliseconds.
constexpr std::uint64_t last_timestamp_in_seconds = 253'402'300'799;

std::uint64_t number_or_zero(const Value& value) {
  return parse_unsigned(cut(value.text_or("0"), ".").first).value_or(0);
}

Record parse_record(const Value& json) {
  Record record{.name = json.required("name").text(),
                .version = json.required("version").parsed<Version>("a conda version"),
                .build = json.required("build").text(),
                .build_number = number_or_zero(json["build_number"]),
                .sha256 = Sha256::parse(json["sha256"].text_or("")),
                .md5 = json["md5"].text_or(""),
                .size = number_or_zero(json["size"]),
                .timestamp = number_or_zero(json["timestamp"]),
                .depends = json["depends"].texts(),
                .constrains = json["constrains"].texts(),
                .track_features = words(replace_all(join(json["track_features"].texts(), " "), ",", " ")).size(),
                .site_packages = json["python_site_packages_path"].text_or("")};
  if (record.timestamp <= last_timestamp_in_seconds) record.timestamp *= 1000;
  return record;
}

}  // namespace

std::string_view file_stem(std::string_view file) {
  return file.substr(0, file.rfind(file.ends_with(".conda") ? ".conda" : ".tar.bz2"));
}

Repodata::Repodata(std::string json, std::string subdir, const std::string& origin)
    : subdir_(std::move(subdir)), json_(std::make_shared<RepodataJson>(std::move(json), origin)) {}

std::optional<Repodata> Repodata::open(const fs::path& path, const std::string& subdir) {
  auto cache = RepodataCache::open(path);
  if (!cache) return std::nullopt;
  Repodata repodata;
  repodata.subdir_ = subdir;
  repodata.cache_ = std::make_shared<RepodataCache>(std::move(*cache));
  return repodata;
}

std::vector<Record> Repodata::records(const std::string& name) const {
  std::string buffer;
  std::map<std::string_view, RawRecord> builds;
  for (const RawRecord& raw : json_ ? json_->find(name) : cache_->find(name, buffer)) {
    RawRecord& best = builds[file_stem(raw.file)];
    if (best.file.empty() || raw.file.ends_with(".conda")) best = raw;
  }

  std::vector<Record> records;
  for (const auto& [stem, build] : builds) {
    try {
      const auto [file, text] = build;
      Record record = parse_record(parse_json(text.substr(0, text.rfind('}') + 1), std::string(file)));
      record.subdir = subdir_;
      record.file = file;
      if (record.name == name && is_word(record.file, "-_.+!=") &&
          stem == join({name, record.version.str(), record.build}, "-")) {
        records.push_back(std::move(record));
      }
    } catch (const Error&) {
      continue;  // One bad record must not hide the others.
    }
  }
  return records;
}

Strings Repodata::names() const {
  return json_ ? json_->names() : cache_->names();
}

const std::string& Repodata::base_url() const {
  return json_ ? json_->base_url() : cache_->base_url();
}

void Repodata::save(const fs::path& path, const std::string& validator) const {
  if (json_) RepodataCache::write(path, *json_, validator);
}

std::string Repodata::validator() const {
  return cache_ ? cache_->validator() : "";
}

}  // namespace gpuenv::conda
