#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpuenv/conda/record.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::conda {

class RepodataCache;

/// The packages of one subdir of a channel. A subdir can have hundreds of thousands of records, so they stay on the
/// disk, and only those that are asked for are read and parsed.
class Repodata {
 public:
  /// Opens what `RepodataBuilder::save` wrote. Returns nullopt when the file is missing or incomplete.
  static std::optional<Repodata> open(const fs::path& path, const std::string& subdir);

  /// Returns a package's builds. A `.conda` file hides the `.tar.bz2` of the same build, and a record that does not
  /// parse is left out.
  [[nodiscard]] std::vector<Record> records(const std::string& name) const;
  [[nodiscard]] Strings names() const;
  /// Returns the URL of the files if they do not lie beside the repodata (CEP 15), and otherwise an empty string.
  [[nodiscard]] const std::string& base_url() const;
  /// Returns the line that was saved with the file, or an empty string for repodata that came from JSON.
  [[nodiscard]] const std::string& validator() const;

 private:
  friend class RepodataBuilder;

  Repodata(RepodataCache cache, std::string subdir);

  std::shared_ptr<const RepodataCache> cache_;
  std::string subdir_;
};

/// Makes a `Repodata` from the text of a repodata.json, which it takes piece by piece and never holds as a whole. Any
/// other text throws Failure::download.
class RepodataBuilder {
 public:
  /// The records go into a temporary file under `directory`, or stay in memory if that cannot be written. `origin`
  /// names the text in errors.
  RepodataBuilder(const fs::path& directory, const std::string& origin);
  RepodataBuilder(const RepodataBuilder&) = delete;
  RepodataBuilder& operator=(const RepodataBuilder&) = delete;
  ~RepodataBuilder();

  void feed(std::string_view piece);
  /// Ends the text, and returns its base URL.
  const std::string& end();
  /// After `end`, this keeps the records for later runs at `path`, which is in the same directory. `validator` is one
  /// line that the caller wants kept with them. If the file cannot be written, it is left as it was.
  void save(const fs::path& path, const std::string& validator, const std::string& base_url);
  /// This is the last call, and comes after `end`.
  Repodata finish(std::string subdir);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace gpuenv::conda
