#include "gpuenv/conda/repodata.hpp"

#include <simdjson.h>

#include <map>

#include "gpuenv/base/value.hpp"

namespace gpuenv::conda {
namespace {

constexpr std::uint64_t last_timestamp_in_seconds = 253'402'300'799;  // the year 9999

/// "name-version-build.conda": the name may hold dashes, the other two may not.
std::string_view name_in(std::string_view file) {
  return file.substr(0, file.rfind('-', file.rfind('-') - 1));
}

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
    : json_(std::move(json)), subdir_(std::move(subdir)) {
  try {
    if (!trim(json_).empty()) index();
  } catch (const simdjson::simdjson_error& problem) {
    throw Error(Failure::download, origin + " is not a conda index: " + problem.what());
  }
}

void Repodata::index() {
  namespace ondemand = simdjson::ondemand;
  json_.reserve(json_.size() + simdjson::SIMDJSON_PADDING);
  ondemand::parser parser;
  ondemand::document document = parser.iterate(json_.data(), json_.size(), json_.capacity());
  for (ondemand::field section : document.get_object()) {
    const std::string_view key = section.unescaped_key();
    ondemand::object content;
    if (section.value().get_object().get(content) != simdjson::SUCCESS) continue;
    if (std::string_view url; key == "info" && content["base_url"].get(url) == simdjson::SUCCESS) base_url_ = url;
    if (key != "packages" && key != "packages.conda") continue;
    for (ondemand::field entry : content) {
      const std::string_view file = entry.unescaped_key();
      ondemand::object record = entry.value().get_object();
      const std::string_view text = record.raw_json();
      places_[std::string(name_in(file))].push_back(
          {std::string(file), static_cast<std::size_t>(text.data() - json_.data()), text.size()});
    }
  }
}

std::vector<Record> Repodata::records(const std::string& name) const {
  std::map<std::string_view, std::pair<std::string_view, std::string_view>> builds;  // file and JSON
  const auto add = [&](std::string_view file, std::string_view text) {
    auto& best = builds[file_stem(file)];
    if (best.first.empty() || file.ends_with(".conda")) best = {file, text};
  };
  const Strings saved = split(saved_records(name), '\0');
  for (std::size_t i = 0; i + 1 < saved.size(); i += 2) add(saved[i], saved[i + 1]);
  if (const auto found = places_.find(name); found != places_.end()) {
    for (const Place& place : found->second) {
      add(place.file, std::string_view(json_).substr(place.offset, place.length));
    }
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
      continue;  // one bad record must not cost the others
    }
  }
  return records;
}

Strings Repodata::names() const {
  Strings names;
  for (const auto& entry : places_) names.push_back(entry.first);
  for (const std::string& line : split(saved_.table, '\n')) {
    if (!line.empty()) names.emplace_back(cut(line, " ").first);
  }
  return names;
}

}  // namespace gpuenv::conda
