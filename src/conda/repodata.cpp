#include "gpuenv/conda/repodata.hpp"

#include "record_reader.hpp"
#include "repodata_cache.hpp"

namespace gpuenv::conda {

Repodata::Repodata(RepodataCache cache, std::string subdir)
    : cache_(std::make_shared<RepodataCache>(std::move(cache))), subdir_(std::move(subdir)) {}

std::optional<Repodata> Repodata::open(const fs::path& path, const std::string& subdir) {
  auto cache = RepodataCache::open(path);
  if (!cache) return std::nullopt;
  return Repodata(std::move(*cache), subdir);
}

std::vector<Record> Repodata::records(const std::string& name) const {
  std::string buffer;
  RecordReader reader;
  for (const RawRecord& raw : cache_->find(name, buffer)) {
    // In a cache of version 1 or 2, some text may follow a record's last brace.
    reader.add(std::string(raw.file),
               [raw] { return parse_json(raw.json.substr(0, raw.json.rfind('}') + 1), std::string(raw.file)); });
  }
  return reader.records(name, subdir_);
}

Strings Repodata::names() const {
  return cache_->names();
}

const std::string& Repodata::base_url() const {
  return cache_->base_url();
}

const std::string& Repodata::validator() const {
  return cache_->validator();
}

struct RepodataBuilder::Parts {
  Parts(const fs::path& directory, const std::string& origin)
      : writer(directory), scanner(origin, [this](const RawRecord& record) { writer.add(record); }) {}

  RepodataCacheWriter writer;
  RepodataScanner scanner;
};

RepodataBuilder::RepodataBuilder(const fs::path& directory, const std::string& origin)
    : parts_(std::make_unique<Parts>(directory, origin)) {}

RepodataBuilder::~RepodataBuilder() = default;

void RepodataBuilder::feed(std::string_view piece) {
  parts_->scanner.feed(piece);
}

const std::string& RepodataBuilder::end() {
  parts_->scanner.finish();
  return parts_->scanner.base_url();
}

void RepodataBuilder::save(const fs::path& path, const std::string& validator, const std::string& base_url) {
  parts_->writer.save(path, validator, base_url);
}

Repodata RepodataBuilder::finish(std::string subdir) {
  return {std::move(parts_->writer).finish(parts_->scanner.base_url()), std::move(subdir)};
}

}  // namespace gpuenv::conda
